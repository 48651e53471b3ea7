// Puts a search's finding in words.
import type { Finding } from "./workbench";

export const counted = (n: number, one: string, many = `${one}s`) =>
  `${n.toLocaleString("en")} ${n === 1 ? one : many}`;

function verdictText({ holds, complete, states, seconds, broken, run = [] }: Finding, most: number): string {
  const effort = `${counted(states, "state")} in ${seconds.toFixed(1)} s`;
  const allowed = most === 0 ? "no faults" : `up to ${counted(most, "fault")}`;
  if (broken && complete) return `“${broken.name}” is never reached with ${allowed}. The search tried ${effort}.`;
  if (broken) return `A run of ${counted(run.length, "step")} breaks “${broken.name}”. The search tried ${effort}.`;
  if (holds && complete) return `Every check holds in every ordering with ${allowed}: ${effort}.`;
  return `The search hit its bound after ${effort}. It found no bad run with ${allowed}, but there may be one.`;
}

/** A bad run speaks for itself. Any other verdict also says what it rests on. */
export function findingText(finding: Finding, most: number): string {
  const { broken, faults = [], panics = [], remarks = [] } = finding;
  const sentences = [verdictText(finding, most)];
  if (broken) return sentences.join();
  if (most > 0) sentences.push(faults.length > 0 ? `Faults tried: ${faults.join(", ")}.` : "No fault could strike.");
  if (panics.length > 0) sentences.push(`Panics seen: ${panics.join("; ")}.`);
  return [...sentences, ...remarks].join(" ");
}
