// The caption under a game's board.
import { pliesText } from "../chess/status";
import type { DebugState } from "../gen/boardd/v1/debugger_pb";
import { Status } from "../gen/boardd/v1/game_pb";
import { Caption } from "../stage/Caption";
import type { Session } from "../state/session";
import { whySeatIsLost } from "../state/tokens";
import { narrate, outcomeOf } from "../trace/narrate";
import { type Beat, beatsOf, type Recorded } from "../trace/recording";
import { isStuck } from "./debug";
import { viewedPly } from "./mode";

/** The restart that an operation has repaired, once the last square has reported. */
function restartIn(recorded: Recorded | undefined): Beat | undefined {
  if (recorded?.operation.name !== "Repair" || recorded.messages.at(-1)?.name !== "changed") return undefined;
  return beatsOf(recorded.messages).findLast(({ message }) => message.name === "started");
}

function hint(session: Session): string {
  const ply = viewedPly(session);
  if (ply !== undefined) return `The position after ${pliesText(ply)}.`;
  if (session.player.mode.value !== "live") return "The end of this operation. Step back through it, or go live.";
  if (session.link.value === "lost")
    return "The game may have gone on. Nothing can be changed until the connection is back.";
  const restart = restartIn(session.player.current.value);
  if (restart) return `${narrate(restart)} The board is whole again.`;
  if (session.game.value?.status !== Status.ONGOING) return "The game is over. Click a move to see its position.";
  if (session.game.value.locked) return "The game is locked. Click a move to see its position.";
  const seatLost = whySeatIsLost(session.gameId);
  if (seatLost) return seatLost;
  if (session.watching.value && !session.attached.value) return "Moves appear as they are played.";
  if (session.watching.value) return "Each move appears with its messages.";
  if (session.crowded.value)
    return "The server has no room to trace this game. You see the messages of your own moves.";
  if (!session.attached.value)
    return "You see the messages of your own moves. Seeing all of them needs the admin token.";
  return "Move a piece to see the squares talk, or try an illegal move.";
}

function ahead(state: DebugState): string {
  const [next] = state.held;
  if (next) return `Paused. Next: ${next.name} from ${next.sender} to ${next.receiver}.`;
  if (isStuck(state)) return "Paused. Nothing is in flight. To go on, fire the deadline in the Debugger.";
  return "The game is paused, and nothing is in flight. A move's first message will wait in the Debugger.";
}

/** Rests on what the last step did, and says what comes next. A refusal from before the pause no longer matters. */
function PausedHint({ session, state }: { session: Session; state: DebugState }) {
  const { player, stepped } = session;
  const last = player.recording.value.operations.find(({ operation }) => operation.id === stepped.value);
  return (
    <Caption
      player={player}
      refusal={state.held.length === 0 ? last?.operation.refusal : undefined}
      outcome={outcomeOf(beatsOf(last?.messages ?? []))}
    >
      {ahead(state)}
    </Caption>
  );
}

export function Hint({ session }: { session: Session }) {
  const state = session.debug.value;
  if (state?.paused && session.player.mode.value === "live") return <PausedHint session={session} state={state} />;
  return (
    <Caption player={session.player} refusal={session.refusal.value}>
      {hint(session)}
    </Caption>
  );
}
