import { signal } from "@preact/signals";
import { stored } from "./stored";

/** The milliseconds that one message is shown for. */
export const SPEEDS: Record<string, number> = { Slow: 1600, Normal: 650, Fast: 180, Instant: 0 };

export const speed = stored("localStorage", "speed", "Normal");
export const beatMs = () => SPEEDS[speed.value] ?? 0;

/** "light", "dark", or "" to follow the system. */
export const theme = stored("localStorage", "theme", "");

function media(query: string) {
  const list = globalThis.matchMedia?.(query);
  const matches = signal(list?.matches ?? true);
  list?.addEventListener("change", () => {
    matches.value = list.matches;
  });
  return matches;
}

export const calm = media("(prefers-reduced-motion: reduce)");
export const systemIsDark = media("(prefers-color-scheme: dark)");
