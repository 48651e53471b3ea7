// The frame of every page, and the choice of page.
import { useSignal } from "@preact/signals";
import { useEffect } from "preact/hooks";
import { GamePage } from "./pages/GamePage";
import { HomePage } from "./pages/HomePage";
import { ImportPage } from "./pages/ImportPage";
import { LessonPage } from "./pages/LessonPage";
import { LivePage } from "./pages/LivePage";
import { NewGamePage } from "./pages/NewGamePage";
import { PuzzlePage } from "./pages/PuzzlePage";
import { RunPage } from "./pages/RunPage";
import { ScenePage } from "./pages/ScenePage";
import { TracePage } from "./pages/TracePage";
import { notice } from "./state/notice";
import { systemIsDark, theme } from "./state/preferences";
import { learnRole, role } from "./state/role";
import { route, standalone, visits } from "./state/route";
import { seatToken, token } from "./state/tokens";
import { usePolling } from "./ui/hooks";
import { IconButton } from "./ui/Icon";
import { TokenForm } from "./ui/TokenForm";

const LINKS = { "": "Games", live: "Watch", lesson: "Lessons", new: "New", import: "Import", trace: "Traces" };
const MAKE_GAMES = ["new", "import"];

function ThemeButton() {
  const dark = theme.value ? theme.value === "dark" : systemIsDark.value;
  const toggle = () => {
    theme.value = dark ? "light" : "dark";
  };
  return <IconButton icon="theme" label={dark ? "Light theme" : "Dark theme"} onClick={toggle} />;
}

function WorkbenchHeader() {
  return (
    <header class="top bare">
      <b class="brand">
        <img src="icon.svg" alt="" />
        workbench
      </b>
      <ThemeButton />
    </header>
  );
}

function Header() {
  const asking = useSignal(false);
  usePolling(
    async () => {
      if (!role.value) await learnRole().catch(() => {}); // the page says what is wrong
    },
    1000,
    [],
  );
  const links = Object.entries(LINKS).filter(([page]) => role.value !== "spectator" || !MAKE_GAMES.includes(page));
  useEffect(() => {
    const close = (event: KeyboardEvent) => {
      if (event.key === "Escape") asking.value = false;
    };
    addEventListener("keydown", close);
    return () => removeEventListener("keydown", close);
  }, []);
  return (
    <header class="top">
      <a class="brand" href="#/">
        <img src="icon.svg" alt="" />
        <span>boardd</span>
      </a>
      <nav aria-label="Pages">
        {links.map(([page, label]) => (
          <a key={page} href={`#/${page}`} aria-current={route.value.page === page ? "page" : undefined}>
            {label}
          </a>
        ))}
      </nav>
      <IconButton
        icon="key"
        label="Set a token"
        onClick={() => {
          asking.value = !asking.value;
        }}
      />
      <ThemeButton />
      {asking.value && (
        <div class="card popover stack">
          <p class="muted">
            {token.value ? "This tab has a token." : "Only for a server that was started with tokens."} It is forgotten
            when the tab closes.
          </p>
          <TokenForm />
        </div>
      )}
    </header>
  );
}

function Page() {
  const { page, gameId } = route.value;
  if (page === "run" || standalone) return <RunPage key={visits.value} />;
  if (page === "game" && gameId) return <GamePage key={`${gameId} ${seatToken(gameId)}`} gameId={gameId} />;
  if (page === "lesson") return <LessonPage key={gameId} name={gameId} />;
  if (page === "puzzle") return <PuzzlePage key={`${gameId} ${visits.value}`} name={gameId} />;
  if (page === "scene") return <ScenePage key={visits.value} />;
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
      {standalone ? <WorkbenchHeader /> : <Header />}
      <Page />
      <Notice />
    </div>
  );
}
