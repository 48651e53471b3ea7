// Calls the server's plain JSON routes.
import { fetchWatched } from "./watchdog";

/** The server did not say no: the same request may work later. */
export class Unavailable extends Error {}

export class Unauthorized extends Error {}

const unreachable = () => new Unavailable("the server cannot be reached");

/** A user's own workbench sends no heartbeats, and is silent for as long as it searches. */
const sendsHeartbeats = () => !new URLSearchParams(globalThis.location?.search).has("workbench");

export async function fetchJson<T>(path: string, init: RequestInit = {}): Promise<T> {
  const fail = (): never => {
    throw unreachable();
  };
  const response = await (sendsHeartbeats() ? fetchWatched(path, init, unreachable) : fetch(path, init)).catch(fail);
  const text = await response.text().catch(fail);
  if (response.ok) return JSON.parse(text);
  const reason = text.trim() || `the server answered ${response.status}`;
  if (response.status === 401) throw new Unauthorized(reason);
  throw response.status === 503 ? new Unavailable(reason) : new Error(reason);
}
