// Tells a teacher whether students will be able to break their scene.
import { useSignal } from "@preact/signals";
import { useEffect } from "preact/hooks";
import { counted } from "../run/wording";
import { type Finding, workbench } from "../run/workbench";
import { useLeaving } from "../ui/hooks";

function wordsFor({ holds, run }: Finding): string {
  if (run) return `A search has broken a check in ${counted(run.length, "step")}, so the scene can be solved.`;
  if (holds) return "No run of this scene breaks a check. Students can explore it, but will get no link to hand in.";
  return "A search has found no way to break a check, but the scene was too large for it to try every run.";
}

export function Solvable({ start, faults }: { start: string; faults: number }) {
  const words = useSignal("Searching for a run that breaks a check…");
  const leaving = useLeaving();
  const search = async () => {
    const finding = await workbench.search(start, faults, leaving).catch(() => undefined);
    words.value = finding ? wordsFor(finding) : "The search has failed. Make the link again to repeat it.";
  };
  useEffect(() => void search(), []);
  return <output class="muted">{words.value}</output>;
}
