// The definition of the term that the reader has asked about. It lies over the page, which stays as it is.
import { signal } from "@preact/signals";
import { render } from "preact";
import { useEffect, useLayoutEffect, useRef } from "preact/hooks";
import { IconButton } from "../ui/Icon";
import type { Entry } from "./glossary";
import { Prose } from "./Prose";

/** The entry on show, and where on the screen the reader asked for it. */
export const lookup = signal<{ entry: Entry; beside: DOMRect } | undefined>(undefined);

/** It goes above or below the term, wherever there is more room. */
function placeBeside({ left, top, bottom }: DOMRect): Record<string, string> {
  const below = innerHeight - bottom;
  const side: Record<string, string> = top > below ? { bottom: `${innerHeight - top}px` } : { top: `${bottom}px` };
  return { ...side, "--left": `${left}px`, "--room": `${Math.max(top, below)}px` };
}

function Definition() {
  const dialog = useRef<HTMLDialogElement>(null);
  const close = () => {
    dialog.current?.close(); // which gives the focus back to the term
    lookup.value = undefined;
  };
  useEffect(() => {
    const leaving = new AbortController();
    for (const event of ["hashchange", "popstate"]) addEventListener(event, close, { signal: leaving.signal });
    return () => leaving.abort();
  }, []);
  useLayoutEffect(() => {
    if (!dialog.current?.open) dialog.current?.showModal();
    // On the button that closes it, the Enter that has opened it could act a second time.
    dialog.current?.querySelector("div")?.focus({ preventScroll: true });
  }, [lookup.value]);
  if (!lookup.value) return null;
  const { entry, beside } = lookup.value;
  // The content fills the dialog, so a click on the dialog itself is outside it. A double click on a term must not close it again.
  const closeIfOutside = (event: MouseEvent) => {
    if (event.target === dialog.current && event.detail < 2) close();
  };
  return (
    <dialog
      ref={dialog}
      class="card definition"
      aria-label={entry.term}
      style={placeBeside(beside)}
      onCancel={close}
      onClick={closeIfOutside}
      onKeyDown={(event) => event.stopPropagation()} // A game has a use of its own for Escape.
    >
      <div class="prose" tabIndex={-1}>
        <header>
          <b>{entry.term}</b>
          <IconButton icon="close" label="Close the definition" onClick={close} />
        </header>
        <Prose key={entry.term} text={entry.definition} about={entry} />
      </div>
    </dialog>
  );
}

// A caption changes with each message, so the definition is drawn apart from its term.
const host = document.createElement("div");

/** Shows an entry beside a term. A term inside a definition replaces that definition where it is. */
export function define(entry: Entry, term: Element) {
  lookup.value = { entry, beside: lookup.value?.beside ?? term.getBoundingClientRect() };
  if (host.isConnected) return;
  document.body.append(host);
  render(<Definition />, host);
}
