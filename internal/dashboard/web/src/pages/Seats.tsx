// The links of a seated game that has just been created.
import { sideName } from "../chess/placement";
import { titleOf } from "../chess/status";
import { Color } from "../gen/boardd/v1/game_pb";
import type { CreateGameResponse } from "../gen/boardd/v1/game_service_pb";
import { gameLink, linkWith, seatLink } from "../state/route";
import { Copyable } from "../ui/fields";

function Seat({ side, name, link }: { side: Color; name: string; link: string }) {
  return (
    <section class="seat">
      <h2>{name ? `${name} plays ${sideName(side)}` : sideName(side)}</h2>
      <a class="button primary" target="_blank" rel="noopener" href={link}>
        Play {sideName(side)}
      </a>
      <Copyable label={`${sideName(side)}'s link`} text={link} />
    </section>
  );
}

export function Seats({ created: { game, whiteToken, blackToken } }: { created: CreateGameResponse }) {
  if (!game) return null;
  const about = [(game.white || game.black) && titleOf(game), game.event, `game ${game.id}`];
  return (
    <main class="narrow card stack roomy seats">
      <header>
        <h1>The seats are ready</h1>
        <a href={gameLink(game.id)}>{about.filter(Boolean).join(" · ")}</a>
      </header>
      <p class="muted">Whoever has a link plays that side. Send the links now: only this tab can show them.</p>
      <Seat side={Color.WHITE} name={game.white} link={seatLink(game.id, whiteToken)} />
      <Seat side={Color.BLACK} name={game.black} link={seatLink(game.id, blackToken)} />
      <div class="row">
        <a class="button" href={linkWith({ game: undefined })}>
          Create another
        </a>
        <a class="button" href={gameLink(game.id)}>
          Just watch
        </a>
        {game.event && (
          <a class="button" href={`#/live?${new URLSearchParams({ event: game.event })}`}>
            Watch the event
          </a>
        )}
      </div>
    </main>
  );
}
