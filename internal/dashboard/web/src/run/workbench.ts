// The workbench's two routes. The shapes are those of actors/workbench/trace.go.
import { askEngine } from "../api/engine";
import { fetchJson } from "../api/plain";
import type { Field, Square } from "../panels/subject";
import { host } from "../state/host";

export interface Said {
  sender: string;
  receiver: string;
  name: string;
  detail?: string;
  fate?: string;
  ignored?: string;
  stamp?: string;
  /** A piece's FEN letter. */
  icon?: string;
}

export interface Choice {
  decision: string;
  fault?: boolean;
}

export interface Pending extends Said {
  choices?: Choice[];
}

export interface Status {
  name: string;
  activity: "idle" | "waiting" | "hung" | "suspended" | "stopped";
  waitsFor?: string;
  generation: number;
  lastFailure?: string;
  state?: string;
  fields?: Field[];
  /** In chess, the inside of a square, or the coordinator's mirror as the first field of a FEN. */
  picture?: Square & { mirror?: string };
  choices?: Choice[];
}

export interface Verdict {
  name: string;
  result: "holds" | "broken" | "pending";
  detail?: string;
}

export interface Step {
  decision: string;
  seen?: Said[];
  inFlight?: Pending[];
  timers?: Pending[];
  /** All in the opening, and later those that have changed. */
  actors?: Status[];
  checks?: Verdict[];
  picture?: string;
  faults: number;
  atRest: boolean;
}

export interface Trace {
  title: string;
  subtitle?: string;
  drawing: "" | "chess" | "tictactoe";
  /** The opening, and then one for each decision. */
  steps: Step[];
  notes?: Record<number, string>;
  /** The most faults that a run may have, if the scene limits them. */
  faultLimit?: number;
  /** Why it stopped early. */
  error?: string;
}

export interface Finding {
  holds: boolean;
  complete: boolean;
  states: number;
  seconds: number;
  broken?: Verdict;
  run?: string[];
  /** The kinds that were tried. */
  faults?: string[];
  panics?: string[];
  remarks?: string[];
}

function post<T>(route: string, request: object, signal: AbortSignal): Promise<T> {
  const [path, body] = [`workbench/${route}`, JSON.stringify(request)];
  if (host === "site") return askEngine(path, body, signal);
  return fetchJson(path, { method: "POST", headers: { "content-type": "application/json" }, body, signal });
}

export const workbench = {
  /** Takes the decisions, and then goes on by itself until rest. */
  async run(start: string, decisions: readonly string[], signal: AbortSignal) {
    const trace = await post<Trace>("run", { start, decisions }, signal);
    if (!trace.steps?.length) throw new Error(trace.error ?? "the run has no opening");
    return trace;
  },
  search: (start: string, faults: number, signal: AbortSignal) => post<Finding>("search", { start, faults }, signal),
};
