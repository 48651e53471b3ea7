import { computed, effect } from "@preact/signals";
import { render } from "preact";
import { App } from "./App";
import { theme } from "./state/preferences";
import { route, standalone } from "./state/route";
import { ignoreSecondClick } from "./ui/clicks";

effect(() => {
  document.documentElement.dataset.theme = theme.value;
});

computed(() => {
  const { page, gameId } = route.value;
  if (standalone) return "workbench";
  return page === "game" ? gameId : `${page} ${gameId}`.trim();
}).subscribe((name) => {
  document.title = name ? `${name} · boardd` : "boardd";
  scrollTo(0, 0);
});

addEventListener("click", ignoreSecondClick, { capture: true });

render(<App />, document.body);
