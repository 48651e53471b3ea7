import { computed, effect } from "@preact/signals";
import { render } from "preact";
import { App } from "./App";
import { startEngine } from "./api/engine";
import { host } from "./state/host";
import { theme } from "./state/preferences";
import { route } from "./state/route";
import { ignoreSecondClick } from "./ui/clicks";

effect(() => {
  document.documentElement.dataset.theme = theme.value;
});

computed(() => {
  const { page, gameId } = route.value;
  if (host === "workbench") return "workbench";
  return page === "game" ? gameId : `${page} ${gameId}`.trim();
}).subscribe((name) => {
  document.title = name ? `${name} · boardd` : "boardd";
  scrollTo(0, 0);
});

addEventListener("click", ignoreSecondClick, { capture: true });

document.getElementById("loading")?.remove();
render(<App />, document.body);

// The engine loads while the first page is read. If that fails, the first run tries again, and says what is wrong.
if (host === "site") startEngine().catch(() => {});
