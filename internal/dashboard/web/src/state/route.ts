// Every view has a URL. All of it is in the fragment, which a browser never sends to a server.
import { batch, signal } from "@preact/signals";
import { host } from "./host";
import { keepSeat } from "./tokens";

export interface Route {
  page: string;
  gameId: string;
  params: URLSearchParams;
}

export const WRITE_GAP_MS = 120; // browsers refuse a page that changes its history much more often

const HOME = host === "site" ? "lesson" : "";

type Changes = Record<string, string | undefined>;

function write({ page, gameId, params }: Route): string {
  return `#/${page}${gameId && `/${gameId}`}${params.size > 0 ? `?${params}` : ""}`;
}

function read(): Route {
  const [path = "", query = ""] = location.hash.split("?");
  const [, page = "", gameId = ""] = path.split("/");
  const found = { page: page || HOME, gameId, params: new URLSearchParams(query) };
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

/** Whether the browser has gone to another address, with its hashchange still to come. */
export const hasLeft = () => write(read()) !== write(route.peek());

function changeParams(changes: Changes, method: "replaceState" | "pushState") {
  const link = linkWith(changes);
  if (link === location.hash || hasLeft()) return;
  history[method](history.state, "", link);
  route.value = read();
}

/** Changes the present view without adding to the browser's history. */
export const setParams = (changes: Changes) => changeParams(changes, "replaceState");

/** Changes the present view so that the browser's Back undoes it. This does not count as a visit. */
export const pushParams = (changes: Changes) => changeParams(changes, "pushState");
