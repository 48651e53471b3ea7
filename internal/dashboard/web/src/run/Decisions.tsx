// A run's debugger: everything that could happen next.
import { Checks } from "../panels/Checks";
import { Held } from "../panels/Held";
import { ActorPicker } from "./Actor";
import { Choices } from "./Choices";
import type { Run } from "./run";
import { messagesOf } from "./steps";
import type { Pending } from "./workbench";

export function Decisions({ run }: { run: Run }) {
  const { inFlight = [], timers = [], checks = [] } = run.step.value;
  const list = (title: string, pending: Pending[], empty = "") => (
    <Held
      title={title}
      messages={messagesOf(pending)}
      empty={empty}
      actions={(_, i) => <Choices run={run} choices={pending[i]?.choices} />}
    />
  );
  return (
    <div class="scroll stack roomy">
      {list("In flight", inFlight, "No message is on its way.")}
      {timers.length > 0 && list("Timers", timers)}
      <section>
        <h3>Break an actor</h3>
        <ActorPicker run={run} label="Victim" />
      </section>
      <Checks title="Checks" checks={checks} />
    </div>
  );
}
