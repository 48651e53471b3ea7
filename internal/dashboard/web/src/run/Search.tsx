// Has the server try every ordering from the run's start, and says what it found.
import { Checks } from "../panels/Checks";
import { Button, Select } from "../ui/fields";
import { bindParam } from "../ui/hooks";
import type { Run } from "./run";
import { findingText } from "./wording";

const FAULTS: [string, string][] = [
  ["0", "with no faults"],
  ["1", "with up to 1 fault"],
  ["2", "with up to 2 faults"],
];

const faults = bindParam("faults", "1");

function Outcome({ run }: { run: Run }) {
  const finding = run.finding.value;
  if (run.searching.value) return <output>Searching. It may take 20 seconds, or more on a busy server.</output>;
  if (!finding) {
    return (
      <p class="muted">
        The server tries every order in which the messages could arrive, from step 0. A fault is a lost, repeated or
        overtaking message, a crash, a hang, an early timer or a failed write.
      </p>
    );
  }
  const tone = finding.broken ? "trouble" : finding.holds && finding.complete ? "answer" : "order";
  return (
    <output class={`finding row small ${tone}`}>
      <span>{findingText(finding, finding.mostFaults)}</span>
      {finding.broken && !finding.complete && <Button onClick={() => run.follow(finding.run ?? [])}>Show it</Button>}
    </output>
  );
}

export function Search({ run }: { run: Run }) {
  return (
    <div class="scroll stack">
      <div class="row">
        {run.searching.value ? (
          <Button onClick={() => run.stopSearch()}>Stop searching</Button>
        ) : (
          <Button class="primary" onClick={() => run.search(Number(faults.value))}>
            Find a bad run
          </Button>
        )}
        <Select label="Faults" bare value={faults} options={FAULTS} />
      </div>
      <Outcome run={run} />
      <Checks checks={run.step.value.checks ?? []} />
    </div>
  );
}
