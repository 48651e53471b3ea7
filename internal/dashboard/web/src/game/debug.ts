// The calls that let a live game's messages go, and that break its actors.
import { api } from "../api/client";
import { Fault } from "../gen/boardd/v1/debug_service_pb";
import { ActorState, type DebugState, StepAction } from "../gen/boardd/v1/debugger_pb";
import type { Action } from "../panels/subject";
import { notify, report } from "../state/notice";
import type { Session } from "../state/session";

export const idsOf = ({ gameId, debuggerId }: Session) => ({ gameId, debuggerId });

/** Whether a paused game that has nothing in flight still has work to finish. */
export const isStuck = ({ queuedCalls, actors }: DebugState) =>
  queuedCalls > 0 || actors.some(({ state }) => state === ActorState.BUSY);

/** With no id, it takes the first message that is held. */
export function step(session: Session, messageId = 0n, action = StepAction.DELIVER) {
  session.player.goLive();
  session.ifConnected(() => api.debug.step({ ...idsOf(session), messageId, action })).catch(report);
}

/** With no message's name, the fault strikes now. */
export function injectFault(session: Session, actor: string, fault: Fault, onMessage = "") {
  session.player.goLive();
  const inject = () => api.debug.injectFault({ gameId: session.gameId, actor, fault, onMessage });
  session.ifConnected(inject).then(() => {
    if (onMessage) notify(`The fault waits for the next ${onMessage} to ${actor}.`);
  }, report);
}

export function faultsOf(session: Session, actor: string, onMessage = ""): Action[] {
  return Object.entries({ Crash: Fault.CRASH, Hang: Fault.HANG }).map(([label, fault]) => ({
    label,
    look: "danger",
    take: () => injectFault(session, actor, fault, onMessage),
  }));
}
