// What a player must not miss: the state of the game, the clocks, the offers and a lost connection. It stays in view.
import { timestampDate } from "@bufbuild/protobuf/wkt";
import { useLayoutEffect, useRef } from "preact/hooks";
import { opponent } from "../chess/placement";
import { statusText } from "../chess/status";
import { Color, type Game, Status } from "../gen/boardd/v1/game_pb";
import type { Session } from "../state/session";
import { Offers } from "./Actions";
import { Side } from "./Side";

/** Tells the style sheets how much the scoreboard covers, so that the browser scrolls nothing to a place under it. */
function usePublishedHeight() {
  const scoreboard = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    const { style } = document.documentElement;
    const publish = () => style.setProperty("--scoreboard-height", `${scoreboard.current?.offsetHeight ?? 0}px`);
    const resizing = new ResizeObserver(publish);
    if (scoreboard.current) resizing.observe(scoreboard.current);
    publish();
    return () => {
      resizing.disconnect();
      style.removeProperty("--scoreboard-height");
    };
  }, []);
  return scoreboard;
}

/** The page cannot tell whether the server is away, which stops the clocks, or its own network, which does not. */
function LostConnection({ game }: { game: Game }) {
  const timed = game.status === Status.ONGOING && (game.clocks || game.firstMoveDeadline);
  return (
    <p class="banner" role="status">
      The connection is lost{timed && ", and the clock may be running"}. Reconnecting…
    </p>
  );
}

/** It takes the place of the game's notes, so that nothing moves under a player's finger. */
function Waiting({ move }: { move?: string }) {
  return (
    <small class="unanswered" role="status">
      {move ? `Your move ${move}` : "Your request"} is waiting…
    </small>
  );
}

export function Scoreboard({ session, game, flipped }: { session: Session; game: Game; flipped: boolean }) {
  const near = flipped ? Color.BLACK : Color.WHITE;
  const notes = [game.id, game.chess960 && "Chess960", session.watching.value && "you are watching"];
  return (
    <div class="scoreboard" ref={usePublishedHeight()}>
      <header>
        <h1>{statusText(game)}</h1>
        {session.overdue.value.length > 0 ? (
          <Waiting move={session.waitingMove.value} />
        ) : (
          <small>{notes.filter(Boolean).join(" · ")}</small>
        )}
      </header>
      {game.firstMoveDeadline && (
        <p class="hint small">
          Without a move by {timestampDate(game.firstMoveDeadline).toLocaleString()}, the game is{" "}
          {game.forfeitNoShow ? "forfeited" : "aborted"}.
        </p>
      )}
      {!game.lab && (
        <div class="sides">
          <Side session={session} game={game} color={opponent(near)} />
          <Side session={session} game={game} color={near} />
        </div>
      )}
      <Offers session={session} game={game} />
      {session.link.value === "lost" && <LostConnection game={game} />}
    </div>
  );
}
