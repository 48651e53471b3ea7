// Every view has a URL. All of it is in the fragment, which a browser never sends to a server.
import { batch, signal } from "@preact/signals";
import { keepSeat } from "./tokens";

export interface Route {
  page: string;
  gameId: string;
  params: URLSearchParams;
}

export const WRITE_GAP_MS = 120; // browsers refuse a page that changes its history much more often

type Changes = Record<string, string | undefined>;

function write({ page, gameId, params }: Route): string {
  return `#/${page}${gameId && `/${gameId}`}${params.size > 0 ? `?${params}` : ""}`;
}

function read(): Route {
  const [path = "", query = ""] = location.hash.split("?");
  const [, page = "", gameId = ""] = path.split("/");
  const found = { page, gameId, params: new URLSearchParams(query) };
  const seat = found.params.get("seat");
  if (seat) {
    // Off the address bar, or the player would give their seat away with a link to the game.
    keepSeat(gameId, seat);
    found.params.delete("seat");
    history.replaceState(null, "", write(found));
  }
  return found;
}

export const route = signal(read());
/** How many links have been followed. A view that reads the address only once is keyed by it. */
export const visits = signal(0);
addEventListener("hashchange", () =>
  batch(() => {
    route.value = read();
    visits.value++;
  }),
);

/** Whether a user's own program serves the page. It has a run, and no games. */
export const standalone = new URLSearchParams(location.search).has("workbench");

export const param = (name: string) => route.value.params.get(name) ?? "";
export const gameLink = (gameId: string) => `#/game/${gameId}`;
export const seatLink = (gameId: string, seat: string) =>
  new URL(`${gameLink(gameId)}?${new URLSearchParams({ seat })}`, location.href).href;

export function linkWith(changes: Changes): string {
  const params = new URLSearchParams(route.peek().params);
  for (const [name, value] of Object.entries(changes)) {
    if (value) params.set(name, value);
    else params.delete(name);
  }
  return write({ ...route.peek(), params });
}

/** Changes the present view without adding to the browser's history. */
export function setParams(changes: Changes) {
  const link = linkWith(changes);
  // The page may have just left, with its hashchange still to come.
  if (link === location.hash || write(read()) !== write(route.peek())) return;
  history.replaceState(null, "", link);
  route.value = read();
}
