// Keeps the reader's place in the text for each entry of the browser's history.
// The browser would do that itself, but it tries before the text has been drawn.
import { useLayoutEffect } from "preact/hooks";
import { hasLeft, param, visits } from "../state/route";
import { stored } from "../state/stored";

/** Browsers keep no more entries than this for a tab. */
const MAX_PLACES = 100;

type Place = [entry: number, scrollY: number];

// A place changes with every scroll, which is more often than a page may write to its history. So the history holds only a key.
const saved = stored("sessionStorage", "places", "[]");
const places = (): Place[] => JSON.parse(saved.peek());

/** A reload can lose the entry's key, as when it meets a change of the address. That key is then the one saved last. */
function reloadedEntry(): number | undefined {
  const [navigation] = performance.getEntriesByType("navigation") as PerformanceNavigationTiming[];
  return navigation?.type === "reload" && visits.peek() === 0 ? places()[0]?.[0] : undefined;
}

function presentEntry(): number {
  if (!history.state?.entry) history.replaceState({ entry: reloadedEntry() ?? Math.random() }, "");
  return history.state.entry;
}

function save() {
  if (hasLeft()) return;
  const entry = presentEntry();
  const others = places().filter(([other]) => other !== entry);
  saved.value = JSON.stringify([[entry, scrollY], ...others].slice(0, MAX_PLACES));
}

/** Goes to the heading that the address names, if it names one. */
export function scrollToSection() {
  document.querySelector(`[data-section="${CSS.escape(param("section"))}"]`)?.scrollIntoView();
}

export function useReadingPlace() {
  useLayoutEffect(() => {
    const top = new Map(places()).get(presentEntry());
    if (top === undefined) scrollToSection();
    else scrollTo(0, top);
    save();
    // A scroll is reported with the next frame, which a reload does not wait for.
    const listening = new AbortController();
    for (const event of ["scroll", "pagehide"]) addEventListener(event, save, { signal: listening.signal });
    return () => listening.abort();
  }, [visits.value]);
}
