// Reads a run's steps: their messages, their actors and their calls.
import { create } from "@bufbuild/protobuf";
import { colorOf, kindOf } from "../chess/placement";
import { OperationSchema } from "../gen/boardd/v1/debugger_pb";
import { type Message, MessageSchema } from "../gen/boardd/v1/trace_pb";
import { errorOf, WAITS_FOR } from "../trace/narrate";
import type { Recorded } from "../trace/recording";
import type { Said, Status, Step } from "./workbench";

/** In the form that a live game's messages have. */
export function messagesOf(said: readonly Said[] = []): Message[] {
  return said.map(({ sender, receiver, name, detail, fate, ignored, stamp, icon }, i) => {
    const piece = icon ? { kind: kindOf(icon), color: colorOf(icon) } : {};
    return create(MessageSchema, { id: BigInt(i), sender, receiver, name, detail, fate, ignored, stamp, ...piece });
  });
}

/** To the player a step is an operation. Their ids begin at 1, since 0 stands for none. */
export const operationOfStep = (at: number) => BigInt(at + 1);
export const stepOfOperation = (id: bigint) => Math.max(0, Number(id) - 1);

export function operationsOf(steps: readonly Step[]): Recorded[] {
  return steps.map(({ seen }, at) => ({
    operation: create(OperationSchema, { id: operationOfStep(at), name: "Step", detail: String(at), done: true }),
    messages: messagesOf(seen),
  }));
}

export function actorsAt(steps: readonly Step[], at: number): Map<string, Status> {
  return new Map(steps.slice(0, at + 1).flatMap(({ actors = [] }) => actors.map((actor) => [actor.name, actor])));
}

/** The arrows that rest on the stage: who waits for whom, and what is in flight. */
export function arrowsAt(step: Step, actors: ReadonlyMap<string, Status>): Message[] {
  const waits = [...actors.values()].flatMap(({ name, waitsFor = "" }) =>
    actors.has(waitsFor) ? [{ sender: name, receiver: waitsFor, name: WAITS_FOR }] : [],
  );
  return messagesOf([...waits, ...(step.inFlight ?? [])]);
}

/** Every name that the steps mention, and whether it is an actor's. "clock", for one, is not. */
export function castOf(steps: readonly Step[]): Map<string, boolean> {
  const cast = new Map<string, boolean>();
  for (const { seen = [], inFlight = [], actors = [] } of steps) {
    for (const { name } of actors) cast.set(name, true);
    for (const name of [...seen, ...inFlight].flatMap(({ sender, receiver }) => [sender, receiver])) {
      if (!cast.has(name)) cast.set(name, false);
    }
  }
  return cast;
}

/** One of the moves or commands that the start lists. */
export interface Call {
  name: string;
  /** The steps at which it first arrived, and at which it was answered. */
  began: number;
  ended?: number;
  /** Why it did not succeed. */
  error?: string;
  /** Whether a message met with trouble meanwhile. An error may then be no refusal by the rules. */
  troubled?: boolean;
}

/** The calls that have arrived by a step. The client makes one at a time, and may hand that over more than once. */
export function callsOf(steps: readonly Step[], at = steps.length): Call[] {
  const calls: Call[] = [];
  let squareSaidNo = false;
  steps.slice(0, at + 1).forEach(({ seen = [] }, step) => {
    for (const { sender, receiver, name, detail = "", fate, ignored } of seen) {
      const open = calls.at(-1)?.ended === undefined ? calls.at(-1) : undefined;
      if (sender === receiver) continue;
      if (sender === "client" && !open && !ignored) calls.push({ name: detail, began: step });
      if (!open) continue;
      open.troubled ||= Boolean(fate);
      // A reply in tic-tac-toe does not tell whether it is a refusal, but a square's "no" just before it does.
      const error = name === "reply" && squareSaidNo ? detail : errorOf({ name, detail });
      if (receiver === "client") Object.assign(open, { ended: step, error });
      squareSaidNo = name === "no";
    }
  });
  return calls;
}

export const brokenIn = ({ checks = [] }: Step) => checks.filter(({ result }) => result === "broken");
