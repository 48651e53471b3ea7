// The frame of every page, and the choice of page.
import { OwnTabLink, ServerHeader, SiteHeader, WorkbenchHeader } from "./Header";
import { GamePage } from "./pages/GamePage";
import { HomePage } from "./pages/HomePage";
import { ImportPage } from "./pages/ImportPage";
import { LessonPage } from "./pages/LessonPage";
import { LivePage } from "./pages/LivePage";
import { NewGamePage } from "./pages/NewGamePage";
import { PuzzlePage } from "./pages/PuzzlePage";
import { RunPage } from "./pages/RunPage";
import { ScenePage } from "./pages/ScenePage";
import { ServerOnly } from "./pages/ServerOnly";
import { TracePage } from "./pages/TracePage";
import { host, isFramed } from "./state/host";
import { notice } from "./state/notice";
import { type Route, route, visits } from "./state/route";
import { seatToken, token } from "./state/tokens";

const isScene = ({ page, gameId }: Route) => page === "run" || page === "scene" || (page === "puzzle" && gameId !== "");

/** A frame that opens on a scene shows just that. One that opens on the course keeps the header, to get around in it. */
const embedded = isFramed() && isScene(route.peek());

const HEADERS = { server: ServerHeader, workbench: WorkbenchHeader, site: SiteHeader };
const Header = embedded ? OwnTabLink : HEADERS[host];

function Page() {
  const { page, gameId } = route.value;
  if (page === "run" || host === "workbench") return <RunPage key={visits.value} />;
  if (page === "lesson") return <LessonPage key={gameId} name={gameId} />;
  if (page === "puzzle") return <PuzzlePage key={`${gameId} ${visits.value}`} name={gameId} />;
  if (page === "scene") return <ScenePage key={visits.value} />;
  if (host === "site") return <ServerOnly />;
  if (page === "game" && gameId) return <GamePage key={`${gameId} ${seatToken(gameId)}`} gameId={gameId} />;
  if (page === "live") return <LivePage />;
  if (page === "new") return <NewGamePage key={visits.value} />;
  if (page === "import") return <ImportPage key={visits.value} />;
  if (page === "trace") return <TracePage />;
  return <HomePage />;
}

function Notice() {
  return <div role="alert">{notice.value && <p class="notice">{notice.value}</p>}</div>;
}

export function App() {
  // With another token, everything is asked for afresh.
  return (
    <div key={token.value}>
      <Header />
      <Page />
      <Notice />
    </div>
  );
}
