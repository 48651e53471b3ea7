// All that could happen next: the messages in flight, the timers and the faults. The checks say what came of it.
import type { ComponentChildren } from "preact";
import { ActorPicker } from "./Actor";
import { Checks } from "./Checks";
import { Held } from "./Held";
import type { Subject } from "./subject";

interface Props {
  subject: Subject;
  /** What to say when the list of messages is empty, or there is none. */
  quiet: string;
  /** A control that says when a fault is to strike. */
  when?: ComponentChildren;
  children?: ComponentChildren;
}

export function Debugger({ subject, quiet, when, children }: Props) {
  const { inFlight, timers = [], checks } = subject;
  return (
    <div class="scroll stack roomy">
      {inFlight ? <Held title="In flight" waiting={inFlight} empty={quiet} /> : <p class="hint">{quiet}</p>}
      {timers.length > 0 && <Held title="Timers" waiting={timers} />}
      <section class="victim">
        <h3>Break an actor</h3>
        <ActorPicker subject={subject} label="Victim">
          {when}
        </ActorPicker>
      </section>
      <Checks checks={checks} />
      {children}
    </div>
  );
}
