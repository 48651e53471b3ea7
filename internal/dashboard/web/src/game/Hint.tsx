// The caption under a game's board.
import { pliesText } from "../chess/status";
import { Status } from "../gen/boardd/v1/game_pb";
import { Caption } from "../stage/Caption";
import type { Session } from "../state/session";
import { narrate } from "../trace/narrate";
import { type Beat, beatsOf, type Recorded } from "../trace/recording";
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
  const next = session.debug.value?.held[0];
  if (next) return `Paused. Next: ${next.name} from ${next.sender} to ${next.receiver}.`;
  if (session.paused.value) return "The game is paused. Each message waits in the debugger until you let it go.";
  const restart = restartIn(session.player.current.value);
  if (restart) return `${narrate(restart)} The board is whole again.`;
  if (session.game.value?.status !== Status.ONGOING) return "The game is over. Click a move to see its position.";
  if (session.game.value.locked) return "The game is locked. Click a move to see its position.";
  if (session.watching.value && !session.attached.value) return "Moves appear as they are played.";
  if (session.watching.value) return "Each move appears with its messages.";
  if (session.crowded.value)
    return "The server has no room to trace this game. You see the messages of your own moves.";
  if (!session.attached.value)
    return "You see the messages of your own moves. Seeing all of them needs the admin token.";
  return "Move a piece to see the squares talk, or try an illegal move.";
}

export function Hint({ session }: { session: Session }) {
  const waiting = session.paused.value && session.player.mode.value === "live"; // which matters more than an old refusal
  return (
    <Caption player={session.player} refusal={waiting ? undefined : session.refusal.value}>
      {hint(session)}
    </Caption>
  );
}
