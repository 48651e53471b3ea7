// Chooses what carries a request: a connection from the browser's pool, or a WebSocket of its own.
import { sleep } from "./patience";
import { fetchBySocket } from "./socket";

const POOL_SIZE = 6;
const PROBE_TIMEOUT_MS = 5000;
const PROBE_GAP_MS = 1000;

let poolSuspect = false;

/** Whether the browser may be keeping dead connections for later requests. */
export const isPoolSuspect = () => poolSuspect;

async function probe(): Promise<boolean> {
  try {
    await (await fetch("role", { cache: "no-store", signal: AbortSignal.timeout(PROBE_TIMEOUT_MS) })).text();
    return true;
  } catch {
    return false;
  }
}

/**
 * When one connection has died, the pool's others may have too, and a page cannot close them.
 * So calls avoid the pool, while probes use its connections until the browser has dropped the dead ones.
 */
export async function suspectPool() {
  if (poolSuspect) return;
  poolSuspect = true;
  while (poolSuspect) {
    const answers = await Promise.all(Array.from({ length: POOL_SIZE }, probe));
    await sleep(PROBE_GAP_MS);
    poolSuspect = answers.includes(false);
  }
}

export async function carry(address: string, init: RequestInit): Promise<Response> {
  // A watch, or a call that may wait in a paused game, would hold a connection for long.
  const lasts = /\/(Attach|Watch\w+)$/.test(address) || new Headers(init.headers).has("connect-timeout-ms");
  const bySocket = poolSuspect || (lasts && location.protocol === "http:");
  return (bySocket && (await fetchBySocket(address, init))) || fetch(address, init);
}
