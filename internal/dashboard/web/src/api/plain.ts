// Calls the server's plain JSON routes.
import { host } from "../state/host";
import { fetchWatched } from "./watchdog";

/** The server did not say no: the same request may work later. */
export class Unavailable extends Error {}

export class Unauthorized extends Error {}

const unreachable = () => new Unavailable("the server cannot be reached");

/** Returns the value of an answer, or throws its refusal. */
export function readAnswer<T>(status: number, text: string): T {
  if (status === 200) return JSON.parse(text);
  const reason = text.trim() || `the server answered ${status}`;
  if (status === 401) throw new Unauthorized(reason);
  throw status === 503 ? new Unavailable(reason) : new Error(reason);
}

export async function fetchJson<T>(path: string, init: RequestInit = {}): Promise<T> {
  const fail = (): never => {
    throw unreachable();
  };
  // A user's own workbench sends no heartbeats, and is silent for as long as it searches.
  const response = await (host === "server" ? fetchWatched(path, init, unreachable) : fetch(path, init)).catch(fail);
  return readAnswer(response.status, await response.text().catch(fail));
}
