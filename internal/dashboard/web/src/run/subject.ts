// A run at the step on show, as the panels show it.
import { isSquare, readPlacement } from "../chess/placement";
import { chosenOf } from "../panels/chosen";
import type { Action, Boards, Inside, Subject, Waiting } from "../panels/subject";
import { AUDIT } from "../trace/recording";
import { choiceText } from "./decisions";
import type { Run } from "./run";
import { actorsAt, callsOf, messagesOf } from "./steps";
import type { Choice, Pending, Status } from "./workbench";

/** A longer summary of an actor's state is left to its tree. */
const MAX_ABOUT = 60;

export const actorNames = (run: Run) =>
  [...run.actors.value.keys()].sort((a, b) => Number(isSquare(a)) - Number(isSquare(b)) || a.localeCompare(b));

export function actionsOf(run: Run, choices: readonly Choice[] = []): Action[] {
  const next = run.branch.value.decisions[run.at.value];
  return choices.map((choice) => ({
    ...choiceText(choice),
    look: choice.decision === next ? "primary" : choice.fault ? "danger" : undefined,
    disabled: run.waiting.value > 0,
    take: () => run.decide(choice.decision),
  }));
}

function waitingOf(run: Run, pending: readonly Pending[] = []): Waiting[] {
  return messagesOf(pending).map((message, i) => ({ message, actions: actionsOf(run, pending[i]?.choices) }));
}

function insideOf(run: Run, actor: Status): Inside {
  const { name, activity, waitsFor, generation, lastFailure, state = "", fields, picture } = actor;
  const before = actorsAt(run.branch.value.steps, run.at.value - 1).get(name);
  return {
    about: state.length <= MAX_ABOUT ? state : undefined,
    facts: { Activity: activity, "Waits for": waitsFor ?? "nobody", Generation: generation },
    lastFailure,
    square: isSquare(name) ? picture : undefined,
    fields,
    fieldsBefore: before && (before.fields ?? []),
  };
}

function boardsOf(run: Run): Boards {
  const mirror = run.actors.value.get("coordinator")?.picture?.mirror;
  const audited = callsOf(run.branch.value.steps, run.at.value).findLast(({ name }) => name === AUDIT);
  return {
    mirror: mirror ? readPlacement(mirror) : undefined,
    fold: readPlacement(run.step.value.picture ?? ""),
    audit: run.isExercise ? undefined : () => run.audit(),
    problems: audited && (audited.error ? [audited.error] : []),
  };
}

export function subjectOf(run: Run): Subject {
  const { inFlight, timers, checks = [] } = run.step.value;
  const actors = actorNames(run);
  const chosen = chosenOf(actors);
  const actor = run.actors.value.get(chosen);
  return {
    player: run.player,
    past: run.player.recording.value.operations.slice(0, run.at.value + 1),
    actors,
    chosen,
    inside: actor && insideOf(run, actor),
    faults: actionsOf(run, actor?.choices),
    inFlight: waitingOf(run, inFlight),
    timers: waitingOf(run, timers),
    checks,
    boards: run.branch.value.drawing === "chess" ? boardsOf(run) : undefined,
  };
}
