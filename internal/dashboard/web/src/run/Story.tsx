// A branch as a sequence diagram, as far as the viewer has been. What lies beyond would give a prediction away.
import { useMemo } from "preact/hooks";
import { Arrows } from "../panels/Diagram";
import { arrowOf } from "../trace/narrate";
import { beatsOf } from "../trace/recording";
import { useFollowCurrent } from "../ui/hooks";
import type { Run } from "./run";
import { messagesOf } from "./steps";

export function Story({ run }: { run: Run }) {
  const [branch, at] = [run.branch.value, run.at.value];
  const all = useMemo(
    () => branch.steps.flatMap(({ seen }, step) => beatsOf(messagesOf(seen)).map((beat) => ({ step, beat }))),
    [branch],
  );
  const rows = all.filter(({ step }) => step <= branch.reached);
  const index = rows.findLastIndex(({ step }) => step <= at);
  const list = useFollowCurrent<HTMLDivElement>(rows[index]);
  if (rows.length === 0) {
    return (
      <div class="empty">
        <p>Nothing has been delivered yet. Press Forward, and each message is drawn here.</p>
      </div>
    );
  }
  return (
    <div class="diagram scroll" ref={list}>
      <Arrows
        arrows={rows.map(({ beat }) => arrowOf(beat))}
        stamps
        index={index}
        onPick={(i) => run.go(rows[i]?.step ?? 0)}
      />
    </div>
  );
}
