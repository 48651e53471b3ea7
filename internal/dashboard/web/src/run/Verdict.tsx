// What a run has come to. A bad run is told from its cause: the faults, and then the check that they broke.

import { withTerms } from "../lessons/Term";
import { sentence } from "../trace/narrate";
import { AUDIT } from "../trace/recording";
import { breakOf } from "./branches";
import { decisionText, faultsIn } from "./decisions";
import type { Run } from "./run";
import { brokenIn, callsOf } from "./steps";
import { counted } from "./wording";

function StepLink({ run, at }: { run: Run; at: number }) {
  return (
    <button type="button" class="step-link" onClick={() => run.go(at)}>
      Step {at}
    </button>
  );
}

function Account({ run, broke }: { run: Run; broke: number }) {
  const steps = run.branch.value.steps.slice(0, broke + 1);
  const faults = faultsIn(steps);
  // The checks at rest wait for an audit. That only looks, so the harm was done before it.
  const audited = callsOf(steps).some(({ name, began }) => name === AUDIT && began === broke);
  return (
    <output class="verdict trouble account">
      {faults.length === 0 && <p>No fault is needed. The order of the messages is enough.</p>}
      {faults.map((at) => (
        <p key={at}>
          <StepLink run={run} at={at} /> Fault: {decisionText(steps, at)}.
        </p>
      ))}
      {steps
        .slice(-1)
        .flatMap(brokenIn)
        .map(({ name, detail }) => (
          <p key={name}>
            <StepLink run={run} at={audited ? broke - 1 : broke} />{" "}
            <b>
              {withTerms("The check")} “{name}” fails.
            </b>{" "}
            <small>{detail && sentence(detail)}</small>
          </p>
        ))}
    </output>
  );
}

/** That the checks hold is good news only if the calls have done what they were for. */
function Ending({ run }: { run: Run }) {
  const { checks = [] } = run.step.value;
  const failed = callsOf(run.branch.value.steps).filter(({ name, error }) => error && name !== AUDIT);
  const holding = checks.filter(({ result }) => result === "holds").length;
  // In an exercise it is no good news at all, and the choices say so.
  if (checks.length === 0 || (run.isExercise && failed.length === 0)) return null;
  return (
    <output class={`verdict account ${holding === checks.length && failed.length === 0 ? "answer" : "order"}`}>
      {failed.map(({ name, ended = 0, error = "", troubled }) => (
        <p key={ended}>
          <StepLink run={run} at={ended} />{" "}
          <b>
            {name} {troubled ? "ended with an error" : "was refused"}.
          </b>
          {ended !== run.at.value && <small>{sentence(error)}</small>}
        </p>
      ))}
      <p>
        {withTerms(`${holding} of ${counted(checks.length, "check")} ${holding === 1 ? "holds" : "hold"} in this run.`)}
      </p>
    </output>
  );
}

export function Verdict({ run }: { run: Run }) {
  const { error } = run.branch.value;
  const broke = breakOf(run.branch.value, run.reached.value);
  return (
    <>
      {broke !== undefined && <Account run={run} broke={broke} />}
      {run.atEnd.value && error && <output class="verdict trouble">{sentence(error)}</output>}
      {run.atEnd.value && !error && broke === undefined && run.step.value.atRest && <Ending run={run} />}
    </>
  );
}
