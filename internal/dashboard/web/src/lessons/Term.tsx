// A term of the glossary, as a link that shows its definition in place.
import { useSignal } from "@preact/signals";
import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { host } from "../state/host";
import { define } from "./Definition";
import { type Entry, findTerms } from "./glossary";
import { anchorOf, sectionLink } from "./text";

/** A link in one of these would take the click that was meant for it. */
const CONTROLS = "a, button, label, summary";

export function Term({ entry, children }: { entry: Entry; children: ComponentChildren }) {
  const link = useRef<HTMLAnchorElement>(null);
  const inControl = useSignal(false);
  useLayoutEffect(() => {
    inControl.value = Boolean(link.current?.parentElement?.closest(CONTROLS));
  }, []);
  const lookUp = (event: MouseEvent) => {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    define(entry, event.currentTarget as Element);
  };
  if (inControl.value) return <>{children}</>;
  const address = sectionLink("glossary", anchorOf(entry.term));
  return (
    <a ref={link} class="term" href={address} aria-haspopup="dialog" onClick={lookUp}>
      {children}
    </a>
  );
}

/**
 * Plain text, with a link at the first use of each term that is not yet in `linked`.
 * A user's own program has no links, since its "journal" or its "mirror" is not ours.
 */
export function withTerms(text: string, linked: Set<Entry> = new Set()): ComponentChildren {
  if (host === "workbench") return text;
  return findTerms(text, linked).map(([piece, entry]) =>
    entry ? (
      <Term key={entry.term} entry={entry}>
        {piece}
      </Term>
    ) : (
      piece
    ),
  );
}
