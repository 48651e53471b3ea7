// The first visit: what this is, three ways in, and the server's games.
import { api } from "../api/client";
import { insist } from "../api/patience";
import { PieceIcon } from "../stage/Piece";
import { createDemo, DEMO_ID, demoRuns } from "../state/demo";
import { report } from "../state/notice";
import { role } from "../state/role";
import { gameLink } from "../state/route";
import { Figures } from "./Figures";
import { GameList } from "./GameList";
import { Specimen } from "./Specimen";

async function start(lab: boolean) {
  return (await insist((requestId) => api.games.createGame({ requestId, lab }))).game?.id ?? "";
}

async function startDemo() {
  await createDemo();
  demoRuns.value = true;
  return DEMO_ID;
}

const PLAYER = { roles: ["player", "admin"], text: "This needs a player's token." };
const ADMIN = { roles: ["admin"], text: "This needs the admin token." };

const WAYS_IN = [
  {
    piece: "N",
    title: "Start a game",
    text: "Play both sides, and see each move carried out.",
    open: () => start(false),
    needs: PLAYER,
  },
  {
    piece: "q",
    title: "Watch it play itself",
    text: "Captures, castling and promotions, hands off.",
    open: startDemo,
    needs: PLAYER,
  },
  {
    piece: "B",
    title: "Open a lab board",
    text: "No referee. Send any message, and crash squares.",
    open: () => start(true),
    needs: ADMIN,
  },
];

export function HomePage() {
  const lacks = (roles: string[]) => role.value !== undefined && !roles.includes(role.value);
  const enter = (gameId: string) => {
    location.hash = gameLink(gameId);
  };
  return (
    <main class="home">
      <section class="hero">
        <div class="pitch">
          <h1>
            Every square is an <em>actor</em>.
          </h1>
          <p>
            In boardd a chess move is a conversation. Each of the 64 squares knows only its own piece, and gets things
            done by sending messages. Watch them talk, stop them mid-sentence, crash one, and see the board come back
            whole.
          </p>
          <div class="ways">
            {WAYS_IN.map(({ piece, title, text, open, needs }) => (
              <button
                key={title}
                type="button"
                class="card"
                disabled={lacks(needs.roles)}
                onClick={() => open().then(enter, report)}
              >
                <PieceIcon piece={piece} />
                <span>
                  <b>{title}</b> <small>{lacks(needs.roles) ? needs.text : text}</small>
                </span>
              </button>
            ))}
          </div>
          <p>
            New to actors? <a href="#/lesson">Short lessons</a> teach them on this board.
          </p>
        </div>
        <Specimen />
      </section>
      {role.value === "admin" && <Figures />}
      {role.value && role.value !== "admin" && (
        <p class="hint">The server's live figures, lab boards and the debugger need the admin token.</p>
      )}
      <GameList />
      <footer class="muted">
        After John Daily's Erlang-Chessboard. <a href="notices.txt">Licences</a>
      </footer>
    </main>
  );
}
