// Calls the server's plain JSON routes.

/** The server did not say no: the same request may work later. */
export class Unavailable extends Error {}

export class Unauthorized extends Error {}

export async function fetchJson<T>(path: string, init?: RequestInit): Promise<T> {
  const unreachable = (): never => {
    throw new Unavailable("the server cannot be reached");
  };
  const response = await fetch(path, init).catch(unreachable);
  const text = await response.text().catch(unreachable);
  if (response.ok) return JSON.parse(text);
  const reason = text.trim() || `the server answered ${response.status}`;
  if (response.status === 401) throw new Unauthorized(reason);
  throw response.status === 503 ? new Unavailable(reason) : new Error(reason);
}
