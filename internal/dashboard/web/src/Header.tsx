// What is above a page. That depends on where the page is served.
import { useSignal } from "@preact/signals";
import { useEffect } from "preact/hooks";
import { systemIsDark, theme } from "./state/preferences";
import { learnRole, role } from "./state/role";
import { route } from "./state/route";
import { token } from "./state/tokens";
import { usePolling } from "./ui/hooks";
import { IconButton } from "./ui/Icon";
import { TokenForm } from "./ui/TokenForm";

const ICON = document.querySelector<HTMLLinkElement>("link[rel=icon]")?.href;

const COURSE_LINKS = { lesson: "Lessons", puzzle: "Puzzles" };
const SERVER_LINKS = { "": "Games", live: "Watch", ...COURSE_LINKS, new: "New", import: "Import", trace: "Traces" };
const SITE_LINKS = { ...COURSE_LINKS, run: "What if?" };
const MAKE_GAMES = ["new", "import"];

function ThemeButton() {
  const dark = theme.value ? theme.value === "dark" : systemIsDark.value;
  const toggle = () => {
    theme.value = dark ? "light" : "dark";
  };
  return <IconButton icon="theme" label={dark ? "Light theme" : "Dark theme"} onClick={toggle} />;
}

function Navigation({ links }: { links: [page: string, label: string][] }) {
  return (
    <>
      <a class="brand" href="#/" aria-label="boardd">
        <img src={ICON} alt="" />
        <span>boardd</span>
      </a>
      <nav aria-label="Pages">
        {links.map(([page, label]) => (
          <a key={page} href={`#/${page}`} aria-current={route.value.page === page ? "page" : undefined}>
            {label}
          </a>
        ))}
      </nav>
    </>
  );
}

export function WorkbenchHeader() {
  return (
    <header class="top bare">
      <b class="brand">
        <img src={ICON} alt="" />
        workbench
      </b>
      <ThemeButton />
    </header>
  );
}

export function SiteHeader() {
  return (
    <header class="top site">
      <Navigation links={Object.entries(SITE_LINKS)} />
      <ThemeButton />
    </header>
  );
}

/** Stands in for the header where a scene is a part of somebody's own page. */
export function OwnTabLink() {
  void route.value; // The link follows the address, which changes with each step.
  return (
    <p class="own-tab">
      <a href={location.href} target="_blank" rel="noopener">
        Open in a new tab
      </a>
    </p>
  );
}

export function ServerHeader() {
  const asking = useSignal(false);
  usePolling(
    async () => {
      if (!role.value) await learnRole().catch(() => {}); // the page says what is wrong
    },
    1000,
    [],
  );
  const links = Object.entries(SERVER_LINKS).filter(
    ([page]) => role.value !== "spectator" || !MAKE_GAMES.includes(page),
  );
  useEffect(() => {
    const close = (event: KeyboardEvent) => {
      if (event.key === "Escape") asking.value = false;
    };
    addEventListener("keydown", close);
    return () => removeEventListener("keydown", close);
  }, []);
  return (
    <header class="top server">
      <Navigation links={links} />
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
