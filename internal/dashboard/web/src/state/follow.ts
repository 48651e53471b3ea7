// Holds a session's one stream open: the debugger's where the token allows, or else the game's.
import { Code } from "@connectrpc/connect";
import { batch } from "@preact/signals";
import { api, connect } from "../api/client";
import { failureOf, isDenied } from "../api/errors";
import { sleep } from "../api/patience";
import { HEARTBEAT_MS, serverAnswers } from "../api/watchdog";
import { EventKind } from "../gen/boardd/v1/game_pb";
import { resume } from "../trace/recording";
import { notify, report } from "./notice";
import { learnRole, role } from "./role";
import type { Session } from "./session";
import { loseSeat, seatToken, token } from "./tokens";

const FIRST_RETRY_MS = 250;
const LAST_RETRY_MS = 3000;
const SEAT_REPLACED = "The arbiter has replaced your link to this game. Ask the arbiter for the new one.";
const NO_SEAT = "Your link is no seat at this game. It may have been cut short, or replaced.";

/** A pause and breakpoints end with the stream that had them, as soon as the server learns that it is gone. */
function restoreDebugging({ gameId, debuggerId, debug, pausedHere }: Session, pausedNow = false) {
  const { paused, breakpoints = [] } = debug.value ?? {};
  if (paused && !pausedNow) notify("The connection was lost, and with it the pause: the game has resumed.");
  if (paused && pausedNow && (pausedHere || breakpoints.length > 0))
    api.debug.pause({ gameId, debuggerId }).catch(report);
  if (breakpoints.length > 0) api.debug.setBreakpoints({ gameId, debuggerId, breakpoints }).catch(report);
}

/**
 * To give up a silent stream would end its pause, and the server may only have stalled.
 * So the stream is kept until the server answers on another connection, and still not on this one.
 */
async function holdPause(session: Session, heard: AbortSignal) {
  if (!session.paused.value) return;
  session.link.value = "lost";
  let answered = false;
  while (!answered && !heard.aborted) {
    answered = await serverAnswers(heard);
    await sleep(2 * HEARTBEAT_MS, heard);
  }
  if (heard.aborted) session.link.value = "live";
}

async function attach(session: Session, signal: AbortSignal) {
  const { debug } = connect(
    () => token.peek(),
    (heard) => holdPause(session, heard),
  );
  let first = true;
  for await (const news of debug.attach({ gameId: session.gameId }, { signal })) {
    batch(() => {
      session.debuggerId = news.debuggerId || session.debuggerId;
      if (first) restoreDebugging(session, news.state?.paused);
      if (first) session.player.load(resume(session.player.recording.value, news));
      else session.player.add(news, news.state?.paused && session.paused.value);
      if (session.paused.value && news.state?.paused === false) session.pausedHere = false;
      const stepped = first ? undefined : (news.messages.at(-1)?.operation ?? session.stepped.value);
      if (news.state) session.debug.value = news.state;
      session.stepped.value = session.paused.value ? stepped : undefined;
      session.see(news.state?.game);
      session.link.value = "live";
    });
    first = false;
  }
}

async function watch(session: Session, signal: AbortSignal) {
  session.debug.value = undefined;
  for await (const { kind, game } of session.api.games.watchGame({ gameId: session.gameId }, { signal })) {
    // No later operation comes on this stream to take the place of a refusal, which is now out of date.
    const { operations, missed } = session.player.recording.value;
    const accepted = operations.filter(({ operation }) => !operation.refusal);
    if (accepted.length < operations.length) session.player.load({ operations: accepted, missed });
    session.see(game, kind === EventKind.RESET);
    session.link.value = "live";
  }
}

/** The server's time is taken as the answer arrives. Any later, the clocks would show more time than is left. */
async function readGame(session: Session, signal: AbortSignal) {
  const answer = await session.api.games.getGame({ gameId: session.gameId }, { signal });
  session.time.restart();
  session.time.hear(answer.game?.clocks);
  return answer;
}

async function stream(session: Session, signal: AbortSignal) {
  // The role is asked for each time: a server may come back with other tokens.
  const [{ game, seat }] = await Promise.all([readGame(session, signal), learnRole()]);
  batch(() => {
    session.barred.value = undefined;
    session.seat.value = seat;
    session.see(game, true);
  });
  if (role.value !== "admin") return watch(session, signal);
  try {
    await attach(session, signal);
  } catch (error) {
    if (isDenied(failureOf(error))) return; // the token has been withdrawn, and the next try learns its role
    // The server records only so many games. The others can still be played.
    if (failureOf(error).code !== Code.ResourceExhausted) throw error;
    session.crowded.value = true;
    await watch(session, signal);
  }
}

async function keepStreaming(session: Session, signal: AbortSignal) {
  let retryMs = FIRST_RETRY_MS;
  while (!signal.aborted) {
    const failure = await stream(session, signal).catch(failureOf);
    if (signal.aborted) return;
    retryMs = session.link.value === "live" ? FIRST_RETRY_MS : Math.min(2 * retryMs, LAST_RETRY_MS);
    session.link.value = "lost";
    if (failure && isDenied(failure) && seatToken(session.gameId)) {
      const why = failure.reason === "TOKEN_REPLACED" ? SEAT_REPLACED : NO_SEAT;
      notify(why);
      return loseSeat(session.gameId, why); // and the page opens the game afresh
    }
    if (failure && (isDenied(failure) || [Code.NotFound, Code.InvalidArgument, Code.DataLoss].includes(failure.code))) {
      session.barred.value = failure;
      if (failure.code !== Code.NotFound) return; // only a missing game may mend by itself
    }
    await sleep(retryMs, signal);
  }
}

/** Follows the game until the session closes. */
export function follow(session: Session) {
  let running: AbortController | undefined;
  let left = false;
  const reconsider = () => {
    // A hidden tab gives its connection back, unless that would end its pause or its breakpoints.
    const debugging = session.paused.value || (session.debug.value?.breakpoints.length ?? 0) > 0;
    if (session.closed.aborted || left || (document.hidden && !debugging)) {
      running?.abort();
      running = undefined;
    } else if (!running) {
      running = new AbortController();
      void keepStreaming(session, running.signal);
    }
  };
  document.addEventListener("visibilitychange", reconsider, { signal: session.closed });
  // A browser may freeze a page that is left, with its socket open, and the game would stay paused for everyone.
  const leaveOrReturn = ({ type }: Event) => {
    left = type === "pagehide";
    reconsider();
  };
  for (const type of ["pagehide", "pageshow"]) addEventListener(type, leaveOrReturn, { signal: session.closed });
  session.closed.addEventListener("abort", reconsider);
  reconsider();
}
