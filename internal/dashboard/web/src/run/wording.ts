// Puts a run's decisions, messages and findings in words.
import type { Message } from "../gen/boardd/v1/trace_pb";
import { capital, MESSAGE_NAMES, narrate } from "../trace/narrate";
import type { Beat } from "../trace/recording";
import type { Choice, Finding, Trace } from "./workbench";

export const counted = (n: number, noun: string) => `${n.toLocaleString("en")} ${noun}${n === 1 ? "" : "s"}`;

const verbOf = (decision: string) => decision.split(" ", 1).join();

const MEANINGS: Record<string, string> = {
  deliver: "The message arrives",
  "deliver early": "The message overtakes an earlier one",
  drop: "The message is lost",
  repeat: "The message arrives twice",
  crash: "The actor panics",
  hang: "The actor stops reading its mailbox",
  fire: "Time passes, and the timer fires",
  "fire early": "The timer fires while there is still work to do",
  wait: "Time passes, until an actor's own timer is due",
  choose: "The actor's call of Choose returns this number",
  fail: "It fails, and nothing is done",
  "fail after": "It is done, and yet reported as failed",
};

export function choiceText({ decision, fault }: Choice): { label: string; meaning?: string } {
  const verb = verbOf(decision).replace("-", " ");
  const words = fault && (verb === "deliver" || verb === "fire") ? `${verb} early` : verb;
  const number = verb === "choose" ? ` ${decision.split(" ").at(-1)}` : "";
  return { label: capital(words) + number, meaning: MEANINGS[words] };
}

/** The caption shows the message's name before this. */
function plainly({ sender, receiver, detail, fate }: Message): string {
  const way = sender === receiver ? `at ${receiver}` : `from ${sender} to ${receiver}`;
  return `${way}${detail && `: ${detail}`}${fate && ` (${fate})`}.`;
}

/** Only in chess does the page know what a message means. */
export function tell(beat: Beat, drawing: Trace["drawing"]): string {
  const { name, fate } = beat.message;
  return drawing === "chess" && MESSAGE_NAMES.includes(name) && !fate ? narrate(beat) : plainly(beat.message);
}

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
