// The boards in play, with the latest results.
import { type Timestamp, timestampDate } from "@bufbuild/protobuf/wkt";
import { useEffect, useMemo } from "preact/hooks";
import { isDenied } from "../api/errors";
import { readPlacement, sideName } from "../chess/placement";
import { adjustmentText, statusText, titleOf } from "../chess/status";
import { moveMarks } from "../game/marks";
import { Clock } from "../game/Side";
import { Color, type Game } from "../gen/boardd/v1/game_pb";
import { Marks, MiniBoard } from "../stage/Board";
import { Feed, isFinal, MAX_BOARDS } from "../state/feed";
import { gameLink } from "../state/route";
import type { ServerTime } from "../state/time";
import { sentence } from "../trace/narrate";
import { Input } from "../ui/fields";
import { bindParam } from "../ui/hooks";
import { TokenForm } from "../ui/TokenForm";

function LiveBoard({ game, time }: { game: Game; time: ServerTime }) {
  const player = (color: Color, name: string) => (
    <span class="player">
      <b>{name || sideName(color)}</b>
      {game.clocks && <Clock clocks={game.clocks} color={color} time={time} />}
    </span>
  );
  return (
    <a class="card live-board" href={gameLink(game.id)} data-game={game.id}>
      {player(Color.BLACK, game.black)}
      <MiniBoard placement={readPlacement(game.fen)} label={game.fen}>
        <Marks marks={moveMarks(game.lastMove)} />
      </MiniBoard>
      {player(Color.WHITE, game.white)}
      <small>{[game.lastMove?.san, statusText(game)].filter(Boolean).join(" · ")}</small>
      {[Color.WHITE, Color.BLACK].map((color) => {
        const adjustment = adjustmentText(color, game.clocks);
        return adjustment && <small key={color}>{adjustment}</small>;
      })}
    </a>
  );
}

/** A result of an earlier day has its date, so that it does not pass for one of today. */
function EndTime({ time }: { time: Timestamp }) {
  const end = timestampDate(time);
  const today = end.toDateString() === new Date().toDateString();
  return (
    <time dateTime={end.toISOString()}>
      {end.toLocaleString(undefined, today ? { timeStyle: "short" } : { dateStyle: "medium" })}
    </time>
  );
}

function Results({ games, live }: { games: Game[]; live: boolean }) {
  return (
    <section class="card live-results">
      <h2>Results</h2>
      {games.length === 0 && live && <p class="muted">They appear here as games end.</p>}
      <ol aria-live={live ? "polite" : "off"}>
        {games.map((game) => (
          <li key={game.id}>
            <a href={gameLink(game.id)}>{titleOf(game)}</a>
            <b>{game.result.replaceAll("1/2", "½").replace("-", "–").replace("*", "")}</b>
            <small>{statusText(game)}</small>
            {game.endTime && <EndTime time={game.endTime} />}
          </li>
        ))}
      </ol>
    </section>
  );
}

/** A hidden tab gives its connection back, and later goes on from its cursor. */
function useFeed(event: string) {
  const feed = useMemo(() => new Feed(), [event]);
  useEffect(() => {
    let running = new AbortController();
    const reconsider = () => {
      running.abort();
      running = new AbortController();
      if (!document.hidden) void feed.follow(event, running.signal);
    };
    reconsider();
    document.addEventListener("visibilitychange", reconsider);
    return () => {
      document.removeEventListener("visibilitychange", reconsider);
      running.abort();
    };
  }, [feed]);
  return feed;
}

export function LivePage() {
  const event = bindParam("event");
  const eventName = event.value.trim();
  const feed = useFeed(eventName);
  const [boards, failure] = [feed.boards.value, feed.failure.value];
  if (failure && isDenied(failure)) {
    return (
      <main class="narrow card empty">
        <h1>Watching needs a token</h1>
        <p>{sentence(failure.message)}</p>
        <TokenForm />
      </main>
    );
  }
  return (
    <main class="evening" data-link={feed.live.value ? "live" : "lost"}>
      <section class="stack">
        <div class="row list-head">
          <h1>In play</h1>
          <Input label="Event" bare value={event} placeholder="Any event" />
        </div>
        {failure && (
          <p class="warning">
            {sentence(failure.message)} {!isFinal(failure) && "Trying again…"}
          </p>
        )}
        {boards.length === 0 && feed.live.value && (
          <p class="muted">
            No game is in play{eventName && ` in an event whose whole name is “${eventName}”`}. New ones appear here.
          </p>
        )}
        <div class="live-boards">
          {boards.map((game) => (
            <LiveBoard key={game.id} game={game} time={feed.time} />
          ))}
        </div>
        {boards.length === MAX_BOARDS && <p class="muted">Only {MAX_BOARDS} boards are shown. Name an event.</p>}
      </section>
      <Results games={feed.results.value} live={feed.live.value} />
    </main>
  );
}
