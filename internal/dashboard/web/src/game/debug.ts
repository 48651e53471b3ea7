// The calls that let a live game's messages go, and that break its actors.
import { api } from "../api/client";
import { Fault } from "../gen/boardd/v1/debug_service_pb";
import { StepAction } from "../gen/boardd/v1/debugger_pb";
import type { Action } from "../panels/subject";
import { notify, report } from "../state/notice";
import type { Session } from "../state/session";

export const idsOf = ({ gameId, debuggerId }: Session) => ({ gameId, debuggerId });

/** With no id, it takes the first message that is held. */
export function step(session: Session, messageId = 0n, action = StepAction.DELIVER) {
  session.player.goLive();
  api.debug.step({ ...idsOf(session), messageId, action }).catch(report);
}

/** With no message's name, the fault strikes now. */
export function injectFault(session: Session, actor: string, fault: Fault, onMessage = "") {
  session.player.goLive();
  api.debug.injectFault({ gameId: session.gameId, actor, fault, onMessage }).then(() => {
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
