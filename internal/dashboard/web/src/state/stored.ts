import { type Signal, signal } from "@preact/signals";

/** A signal that outlasts a reload, where the browser allows storage. */
export function stored(area: "localStorage" | "sessionStorage", key: string, initial: string): Signal<string> {
  const value = signal(initial);
  const withStorage = (use: (storage: Storage) => void) => {
    try {
      use(globalThis[area]);
    } catch {
      // Where storage is forbidden or full, the value lasts as long as the page.
    }
  };
  withStorage((storage) => {
    value.value = storage.getItem(`boardd.${key}`) ?? initial;
  });
  value.subscribe((text) =>
    withStorage((storage) => {
      if (text === initial) storage.removeItem(`boardd.${key}`);
      else storage.setItem(`boardd.${key}`, text);
    }),
  );
  return value;
}
