// A live game, as the panels show it.
import { useSignal } from "@preact/signals";
import { api } from "../api/client";
import { isSquare, pieceOf, readPlacement } from "../chess/placement";
import type { InspectActorResponse } from "../gen/boardd/v1/debug_service_pb";
import { ActorState, CheckResult, type DebugState, StepAction } from "../gen/boardd/v1/debugger_pb";
import { Color } from "../gen/boardd/v1/game_pb";
import { chosenOf } from "../panels/chosen";
import { ACTORS } from "../panels/Log";
import type { Boards, Inside, Subject, Waiting } from "../panels/subject";
import { report } from "../state/notice";
import { param } from "../state/route";
import type { Session } from "../state/session";
import { usePolling } from "../ui/hooks";
import { faultsOf, step } from "./debug";

const POLL_MS = 500;

export const STATES: Record<ActorState, string> = {
  [ActorState.UNSPECIFIED]: "",
  [ActorState.IDLE]: "idle",
  [ActorState.BUSY]: "busy",
  [ActorState.RESTARTING]: "restarting",
};

const RESULTS: Record<CheckResult, string> = {
  [CheckResult.UNSPECIFIED]: "unknown",
  [CheckResult.HOLDS]: "holds",
  [CheckResult.PENDING]: "pending",
  [CheckResult.BROKEN]: "broken",
};

const ACTIONS = {
  Deliver: StepAction.DELIVER,
  Drop: StepAction.DROP,
  Delay: StepAction.DELAY,
  Repeat: StepAction.REPEAT,
};

function insideOf(view: InspectActorResponse): Inside | undefined {
  if (!view.actor) return undefined;
  const { name, state, mailboxDepth, generation, restarts, lastFailure } = view.actor;
  const facts = { Activity: STATES[state], Unread: mailboxDepth, Generation: generation, Restarts: restarts };
  if (!isSquare(name)) return { about: "sees the whole board, and serves one call at a time", facts, lastFailure };
  const history = view.history.map((step) => ({
    ...step,
    captured: pieceOf({ kind: step.captured, color: Color.BLACK }),
  }));
  return { facts, lastFailure, square: { ...view, synced: view.seated, piece: pieceOf(view), history } };
}

/** The stream does not bring an actor's inside, so it is asked for while its tab is open. */
function useInside(session: Session, actor: string): Inside | undefined {
  const latest = useSignal<InspectActorResponse | undefined>(undefined);
  const wanted = session.attached.value && param("tab") === "actor";
  usePolling(
    async (signal) => {
      const request = { gameId: session.gameId, actor };
      latest.value = wanted ? await api.debug.inspectActor(request, { signal }).catch(() => latest.value) : undefined;
    },
    POLL_MS,
    [wanted, actor],
  );
  return wanted && latest.value?.actor?.name === actor ? insideOf(latest.value) : undefined;
}

function useBoards(session: Session, state: DebugState | undefined): Boards {
  const problems = useSignal<readonly string[] | undefined>(undefined);
  const asked = useSignal(false);
  const audit = async () => {
    if (asked.value) return;
    asked.value = true;
    problems.value = undefined;
    const found = await session.call(({ gameId }, options) => api.debug.audit({ gameId }, options)).catch(report);
    problems.value = found?.problems;
    asked.value = false;
  };
  // An operation that is being played back is compared with the board of its own time.
  const { current, beat } = session.player;
  const audited = beat.value && current.value?.operation.name === "Audit" && current.value.operation.placement;
  const mirror = readPlacement(audited || (state?.game?.fen ?? ""));
  return { mirror, fold: readPlacement(state?.placement ?? ""), audit, asked: asked.value, problems: problems.value };
}

function heldIn(session: Session, { held }: DebugState): Waiting[] {
  return held.map((message) => ({
    message,
    actions: Object.entries(ACTIONS).map(([label, action]) => ({
      label,
      take: () => step(session, message.id, action),
    })),
  }));
}

export function useSubject(session: Session): Subject {
  const state = session.debug.value;
  const chosen = chosenOf(ACTORS);
  return {
    player: session.player,
    past: session.player.recording.value.operations,
    actors: ACTORS,
    chosen,
    inside: useInside(session, chosen),
    faults: state ? faultsOf(session, chosen) : [],
    inFlight: state?.paused ? heldIn(session, state) : undefined,
    checks: state?.checks.map((check) => ({ ...check, result: RESULTS[check.result] })) ?? [],
    boards: useBoards(session, state),
  };
}
