import { type Signal, signal } from "@preact/signals";

/** A signal that outlasts a reload, where the browser allows storage. */
export function stored(area: "localStorage" | "sessionStorage", key: string, initial: string): Signal<string> {
  const value = signal(initial);
  try {
    value.value = globalThis[area].getItem(`boardd.${key}`) ?? initial;
    value.subscribe((text) => {
      if (text === initial) globalThis[area].removeItem(`boardd.${key}`);
      else globalThis[area].setItem(`boardd.${key}`, text);
    });
  } catch {
    // Without storage it lasts as long as the page.
  }
  return value;
}
