// Waiting, and sending again.
import { Code, ConnectError } from "@connectrpc/connect";

const ATTEMPTS = 8;

/** Resolves after a time, or at once when aborted. */
export function sleep(ms: number, signal?: AbortSignal): Promise<void> {
  return new Promise((resolve) => {
    const wake = () => {
      clearTimeout(timer);
      signal?.removeEventListener("abort", wake);
      resolve();
    };
    const timer = setTimeout(wake, signal?.aborted ? 0 : ms);
    signal?.addEventListener("abort", wake);
  });
}

/** Sends a change under one request id for as long as its outcome is unknown, so it takes effect once. */
export async function insist<T>(send: (requestId: string) => Promise<T>): Promise<T> {
  // crypto.randomUUID is missing where the page comes over plain HTTP from another machine.
  const requestId = Array.from(crypto.getRandomValues(new Uint32Array(4)), (n) => n.toString(36)).join("-");
  for (let attempt = 1; ; attempt++) {
    try {
      return await send(requestId);
    } catch (error) {
      if (attempt === ATTEMPTS || ConnectError.from(error).code !== Code.Unavailable) throw error;
      await sleep(250 * attempt);
    }
  }
}

/** Returns a trigger for a job. However often it is pulled, one run is under way and at most one more is owed. */
export function coalesce(job: () => Promise<void>, gapMs: number): () => void {
  let owed = false;
  let running = false;
  return async () => {
    owed = true;
    if (running) return;
    running = true;
    while (owed) {
      owed = false;
      await job();
      await sleep(gapMs);
    }
    running = false;
  };
}
