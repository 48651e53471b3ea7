// Puts decisions in words. Their own text, such as "deliver a1>a4#2", is for links and tests.
import { capital } from "../trace/narrate";
import type { Choice, Said, Step } from "./workbench";

const MEANINGS: Record<string, string> = {
  deliver: "The message arrives",
  "deliver early": "The message overtakes an earlier one",
  drop: "The message is lost",
  repeat: "The message arrives now, and a copy stays in flight. You choose when the copy arrives",
  crash: "The actor panics",
  hang: "The actor stops reading its mailbox",
  fire: "Time passes, and the timer fires",
  "fire early": "The timer fires while there is still work to do. Its message may then be in flight like any other",
  wait: "Time passes, until an actor's own timer is due",
  choose: "The actor's call of Choose returns this number",
  fail: "It fails, and nothing is done",
  "fail after": "It is done, and yet reported as failed",
};

const SLOWLY = /^slowly /;
const lastWordOf = (decision: string) => decision.split(" ").at(-1);

function verbOf({ decision, fault }: Choice): string {
  const verb = decision.replace(SLOWLY, "").split(" ", 1).join().replace("-", " ");
  return fault && (verb === "deliver" || verb === "fire") ? `${verb} early` : verb;
}

export function choiceText(choice: Choice): { label: string; meaning?: string } {
  const verb = verbOf(choice);
  const number = verb === "choose" ? ` ${lastWordOf(choice.decision)}` : "";
  return { label: capital(verb) + number, meaning: MEANINGS[verb] };
}

function aboutMessage(verb: string, { sender, receiver, name }: Said): string {
  const message = `${name} from ${sender} to ${receiver}`;
  const clauses: Record<string, string> = {
    "deliver early": `${message} overtakes an earlier message`,
    drop: `${message} is lost`,
    repeat: `${message} is repeated`,
    crash: `${receiver} crashes on ${name} from ${sender}`,
    hang: `${receiver} hangs on ${name} from ${sender}`,
    fail: `${message} fails`,
    "fail after": `${message} is done, yet reported as failed`,
    fire: `a timer fires: ${message}`,
    "fire early": `a timer fires early: ${message}`,
  };
  return clauses[verb] ?? `${message} arrives`;
}

/** The decision that leads to a step, as a clause. */
export function decisionText(steps: readonly Step[], at: number): string {
  const [before, step] = [steps[at - 1], steps[at]];
  if (!before || !step) return "";
  const decision = step.decision.replace(SLOWLY, "");
  const verb = verbOf({ decision, fault: step.faults > before.faults });
  const target = decision.split(" ")[1];
  if (verb === "open") return "the actors start, one message at a time";
  if (verb === "wait") return `time passes: ${target}`;
  if (verb === "choose") return `${target} chooses ${lastWordOf(decision)}`;
  // A link may leave out the message's name, which follows in a choice.
  const isTaken = (choice: Choice) => `${choice.decision} `.startsWith(`${decision} `);
  const pending = [...(before.inFlight ?? []), ...(before.timers ?? [])].find(({ choices }) => choices?.some(isTaken));
  const message = pending ?? step.seen?.[0];
  if (verb === "crash" && !target?.includes(">")) return `${target} crashes`;
  if (verb === "fire" && message?.sender === message?.receiver) return `a timer of ${target?.split("#")[0]} fires`;
  return message ? aboutMessage(verb, message) : "a message arrives";
}

/** The steps that a fault has led to. */
export const faultsIn = (steps: readonly Step[]) =>
  steps.flatMap(({ faults }, at) => (faults > (steps[at - 1]?.faults ?? faults) ? [at] : []));
