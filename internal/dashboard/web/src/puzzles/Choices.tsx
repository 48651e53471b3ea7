// All that the learner, who is the network, may do after the step on show.
import { useEffect, useRef } from "preact/hooks";
import { ActorPicker } from "../panels/Actor";
import { Checks } from "../panels/Checks";
import { chosenOf } from "../panels/chosen";
import { Actions, Held } from "../panels/Held";
import type { Action, Subject } from "../panels/subject";
import type { Run } from "../run/run";
import { actionsOf, subjectOf } from "../run/subject";
import { Disclosure } from "../ui/Disclosure";
import { Button } from "../ui/fields";

/** More actors than this, such as the squares, are put in a menu. */
const MAX_LISTED_ACTORS = 5;

function Victims({ run, subject }: { run: Run; subject: Subject }) {
  const faultsOf = (name: string) => actionsOf(run, run.actors.value.get(name)?.choices);
  const actors = subject.actors.filter((name) => faultsOf(name).length > 0);
  if (actors.length === 0) return null;
  const chosen = chosenOf(actors);
  const named = actors.flatMap((name) =>
    faultsOf(name).map((fault) => ({ ...fault, label: `${fault.label} ${name}` })),
  );
  return (
    <section class="victim small">
      <h3>Actors</h3>
      {actors.length > MAX_LISTED_ACTORS ? (
        <ActorPicker subject={{ ...subject, actors, chosen, faults: faultsOf(chosen) }} label="Victim" />
      ) : (
        <div class="row">
          <Actions actions={named} />
        </div>
      )}
    </section>
  );
}

/** A button's title cannot be read on a touch screen. */
function Meanings({ actions }: { actions: readonly Action[] }) {
  const meanings = new Map(actions.map(({ label, meaning }) => [label, meaning]));
  if (meanings.size === 0) return null;
  return (
    <Disclosure summary="What do the buttons do?">
      <ul>
        {[...meanings].map(([label, meaning]) => (
          <li key={label}>
            <b>{label}:</b> {meaning}.
          </li>
        ))}
        <li>
          <b>Forward</b> presses the filled button for you. <b>Back</b> undoes a step, so that you can choose again.
        </li>
      </ul>
    </Disclosure>
  );
}

function FaultCount({ run }: { run: Run }) {
  const { faultLimit } = run.branch.value;
  const { faults } = run.step.value;
  if (faultLimit === 0) return <span class="tag call">No faults allowed</span>;
  return (
    <span class={faults > 0 ? "tag trouble" : "tag call"}>
      Faults used: {faults}
      {faultLimit !== undefined && ` of ${faultLimit}`}
    </span>
  );
}

function Survived({ run }: { run: Run }) {
  const output = useRef<HTMLOutputElement>(null);
  useEffect(() => {
    if (run.at.value > 0) output.current?.scrollIntoView({ block: "nearest" });
  }, []);
  return (
    <output class="order row" ref={output}>
      <span>
        <b>The run is over, and no check is broken.</b> Go back a few steps and choose something else, or try again from
        the start.
      </span>
      <Button class="primary" onClick={() => run.go(0, run.branches.value[0])}>
        Try again
      </Button>
    </output>
  );
}

export function Choices({ run }: { run: Run }) {
  const subject = subjectOf(run);
  const { inFlight = [], timers = [] } = subject;
  const isOver = run.atEnd.value && run.step.value.atRest && !run.branch.value.error;
  const actions = [...subject.faults, ...[...inFlight, ...timers].flatMap(({ actions }) => actions)];
  return (
    <>
      <header>
        <h2>What happens next?</h2>
        <FaultCount run={run} />
      </header>
      {isOver && <Survived run={run} />}
      <div class="choices stack">
        {inFlight.length > 0 && <Held title="Messages in flight" waiting={inFlight} stamped />}
        {timers.length > 0 && <Held title="Timers" waiting={timers} />}
        {timers.length > 0 && timers.every(({ actions }) => actions.length === 0) && (
          <small>No timer can fire while the actors still have work to do.</small>
        )}
        <Victims run={run} subject={subject} />
      </div>
      {!isOver && (
        <small>Some checks are made only when the run is over, so keep going until no message or timer is left.</small>
      )}
      <Meanings actions={actions} />
      <Disclosure summary="Which checks are there?">
        <Checks checks={subject.checks} />
      </Disclosure>
    </>
  );
}
