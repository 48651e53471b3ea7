// A game's ways in and out, and the admin's powers over it.
import type { Game } from "../gen/boardd/v1/game_pb";
import { report } from "../state/notice";
import { isPlayer, role } from "../state/role";
import type { Session } from "../state/session";
import { Button, Copyable } from "../ui/fields";
import { download } from "../ui/files";
import { Arbiter } from "./Arbiter";
import { viewedPly } from "./mode";

export function More({ session, game }: { session: Session; game: Game }) {
  const fen = session.score.value.fens[viewedPly(session) ?? -1] ?? game.fen;
  const exportPgn = () =>
    session.api.games.exportGame({ gameId: game.id }).then(({ pgn }) => download(`${game.id}.pgn`, pgn), report);
  const start = new URLSearchParams({ fen, kind: game.lab ? "lab" : game.chess960 ? "chess960" : "standard" });
  const copy = new URLSearchParams({ fen, ...(game.chess960 && { chess960: "1" }), ...(game.lab && { lab: "1" }) });
  return (
    <div class="more stack">
      <Copyable label="FEN" text={fen} />
      <div class="row small even">
        <a
          class="button"
          href={`#/run?${new URLSearchParams({ start: String(copy) })}`}
          title="Try moves and faults on a copy of this position"
        >
          What if?
        </a>
        {isPlayer(role.value) && (
          <a class="button" href={`#/new?${start}`}>
            New from FEN
          </a>
        )}
        {!game.lab && <Button onClick={exportPgn}>Export PGN</Button>}
      </div>
      {role.value === "admin" && <Arbiter session={session} game={game} />}
    </div>
  );
}
