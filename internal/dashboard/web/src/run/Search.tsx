// Tries every ordering from the run's start, and says what was found.
import { Checks } from "../panels/Checks";
import { host } from "../state/host";
import { param, setParams } from "../state/route";
import { Button, Select } from "../ui/fields";
import type { Run } from "./run";
import { findingText } from "./wording";

const FAULTS: [string, string][] = [
  ["0", "with no faults"],
  ["1", "with up to 1 fault"],
  ["2", "with up to 2 faults"],
];

const DURATION = host === "site" ? "up to two minutes" : "20 seconds, or more on a busy server";

/** How many faults to try. A run that limits them tries all that it allows, unless the viewer chooses fewer. */
function faultChoice(run: Run) {
  const limit = run.branch.value.faultLimit;
  const options = FAULTS.filter(([count]) => Number(count) <= (limit ?? Number.POSITIVE_INFINITY));
  const usual = String(Math.min(limit ?? 1, options.length - 1));
  const offered = options.some(([count]) => count === param("faults"));
  const faults = {
    get value() {
      return offered ? param("faults") : usual;
    },
    set value(count: string) {
      setParams({ faults: count });
    },
  };
  return { faults, options };
}

function Outcome({ run }: { run: Run }) {
  const finding = run.finding.value;
  if (run.searching.value) return <output>Searching. It may take {DURATION}.</output>;
  if (!finding) {
    return (
      <p class="muted">
        The search tries every order in which the messages could arrive, from step 0. A fault is a lost, repeated or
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
  const { faults, options } = faultChoice(run);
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
        <Select label="Faults" bare value={faults} options={options} />
      </div>
      <Outcome run={run} />
      <Checks checks={run.step.value.checks ?? []} />
    </div>
  );
}
