// Reads a run's steps: their messages, their actors and their calls.
import { create } from "@bufbuild/protobuf";
import { colorOf, kindOf } from "../chess/placement";
import { type Message, MessageSchema } from "../gen/boardd/v1/trace_pb";
import { WAITS_FOR } from "../trace/narrate";
import type { Said, Status, Step } from "./workbench";

/** In the form that a live game's messages have, so that the same components draw them. */
export function messagesOf(said: readonly Said[] = []): Message[] {
  return said.map(({ sender, receiver, name, detail, fate, stamp, icon }, i) => {
    const piece = icon ? { kind: kindOf(icon), color: colorOf(icon) } : {};
    return create(MessageSchema, { id: BigInt(i), sender, receiver, name, detail, fate, stamp, ...piece });
  });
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

/** Whether a step delivers one of the moves or commands that the start lists. */
export const isCall = ({ seen = [] }: Step) => seen.some(({ sender }) => sender === "client");
