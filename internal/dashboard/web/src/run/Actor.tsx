// One actor of a run, as it stands at the step on show.
import { isSquare, readPlacement } from "../chess/placement";
import { ActorTitle, Facts } from "../panels/Inspector";
import { param, setParams } from "../state/route";
import { Select } from "../ui/fields";
import { MessageLine } from "../ui/MessageLine";
import { Choices } from "./Choices";
import type { Run } from "./run";
import { messagesOf } from "./steps";

const MAX_RECENT = 12;

/** The debugger stays open, since it acts on the chosen actor too. */
export const inspect = (actor: string) => setParams({ actor, tab: param("tab") === "debugger" ? "debugger" : "actor" });

/** The chosen actor's name, for a control to be bound to. It is marked on the stage while a tab is about it. */
export function inspectedIn(run: Run) {
  const actors = run.actors.value;
  const name = [param("actor"), "coordinator", ...actors.keys()].find((name) => actors.has(name)) ?? "";
  return {
    marked: ["actor", "debugger"].includes(param("tab")),
    get value() {
      return name;
    },
    set value(actor: string) {
      inspect(actor);
    },
  };
}

/** The menu of actors, and what can be done to the chosen one. */
export function ActorPicker({ run, label }: { run: Run; label: string }) {
  const inspected = inspectedIn(run);
  const actors = run.actors.value;
  const names = [...actors.keys()].sort((a, b) => Number(isSquare(a)) - Number(isSquare(b)) || a.localeCompare(b));
  return (
    <div class="row">
      <Select label={label} bare value={inspected} options={names} />
      <Choices run={run} choices={actors.get(inspected.value)?.choices} />
    </div>
  );
}

function Recent({ run, name }: { run: Run; name: string }) {
  const rows = run.branch.value.steps
    .slice(0, run.at.value + 1)
    .flatMap(({ seen = [] }, at) => {
      const own = seen.filter(({ sender, receiver }) => sender === name || receiver === name);
      return messagesOf(own).map((message) => ({ message, at }));
    })
    .slice(-MAX_RECENT)
    .reverse();
  return (
    <ol class="log">
      {rows.map(({ message, at }) => (
        <li key={`${at}.${message.id}`}>
          <button type="button" title={`Go to step ${at}`} onClick={() => run.go(at)}>
            <MessageLine message={message} />
          </button>
        </li>
      ))}
      {rows.length === 0 && <li class="muted">None so far.</li>}
    </ol>
  );
}

export function Actor({ run }: { run: Run }) {
  const actor = run.actors.value.get(inspectedIn(run).value);
  if (!actor) return <p class="muted">There is no actor yet.</p>;
  const { name, activity, waitsFor, generation, lastFailure, state } = actor;
  const { inFlight = [], picture = "" } = run.step.value;
  const piece = run.branch.value.drawing === "chess" ? readPlacement(picture).get(name) : undefined;
  return (
    <div class="scroll stack">
      <ActorPicker run={run} label="Actor" />
      <ActorTitle name={name} piece={piece} about={state} />
      <Facts
        facts={{
          State: activity,
          "Waits for": waitsFor ?? "nobody",
          "On the way": inFlight.filter(({ receiver }) => receiver === name).length,
          Generation: generation,
        }}
      />
      {lastFailure && <p class="warning">Last failure: {lastFailure}</p>}
      <h3>Recent messages</h3>
      <Recent run={run} name={name} />
    </div>
  );
}
