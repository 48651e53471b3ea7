// Whose run is on show. The address cannot say: a learner's own looks just like one that was sent to them.
import { type Signal, useSignal } from "@preact/signals";
import { useLayoutEffect } from "preact/hooks";
import { hasLeft, param } from "../state/route";
import { progressOf } from "./progress";

export type Origin = "learner" | "link" | "search";

function originOfAddress(puzzle: string): Origin {
  const own = new URLSearchParams(progressOf(puzzle).query);
  const isFresh = !param("do") && !param("fix");
  const isOwn = param("do") === own.get("do") && ["", own.get("fix")].includes(param("fix"));
  return isFresh || isOwn ? "learner" : "link";
}

/** It is kept with this entry of the browser's history, which outlasts a reload and is not copied with a link. */
export function useOrigin(puzzle: string): Signal<Origin> {
  const origin = useSignal<Origin>(history.state?.origin ?? originOfAddress(puzzle));
  useLayoutEffect(() => {
    if (!hasLeft()) history.replaceState({ origin: origin.value }, "");
  }, [origin.value]);
  return origin;
}
