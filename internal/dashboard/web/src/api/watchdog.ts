// A fetch that notices a connection which has died without closing.
// It asks the server for heartbeats, so neither a quiet stream nor a slow call is silent.
import { carry, isPoolSuspect, suspectPool } from "./carrier";
import { frameReader, type Read } from "./frames";
import { sleep } from "./patience";

const HEARTBEAT_HEADER = "boardd-heartbeat";
export const HEARTBEAT_MS = 1000;
const MISSED_HEARTBEATS = 5;
/** The time that is added for a new connection to be made on a poor network. */
const CONNECTING_HEARTBEATS = 3;
/** The slowest upload that is waited for. Heartbeats begin only when the request has arrived. */
const BYTES_PER_HEARTBEAT = 16_000;

/** Puts off giving up a silent connection until it resolves. The signal aborts if the silence ends meanwhile. */
export type Reprieve = (heard: AbortSignal) => Promise<void>;

/** Waits for the server's next sign of life, and throws if it is missing for some heartbeats. */
async function hear<T>(sign: Promise<T>, heartbeats: number, reprieve?: Reprieve): Promise<T> {
  const heard = new AbortController();
  const stopWaiting = () => heard.abort();
  sign.then(stopWaiting, stopWaiting);
  // One long timer could fire before the news that came while the tab was frozen or busy. Short ones let that in.
  for (let missed = 0; missed < heartbeats && !heard.signal.aborted; missed++) await sleep(HEARTBEAT_MS, heard.signal);
  if (!heard.signal.aborted) {
    void suspectPool();
    await reprieve?.(heard.signal);
  }
  if (!heard.signal.aborted) throw new Error("the connection is silent");
  return sign;
}

function heartbeatsToAnswer({ body }: RequestInit): number {
  const uploading = body ? Math.floor(new Blob([body as BlobPart]).size / BYTES_PER_HEARTBEAT) : 0;
  return MISSED_HEARTBEATS + uploading + (isPoolSuspect() ? CONNECTING_HEARTBEATS : 0);
}

function streamOf(read: Read, cancel: () => void): ReadableStream<Uint8Array> {
  return new ReadableStream({
    async pull(controller) {
      const frame = await read();
      if (frame) controller.enqueue(frame);
      else controller.close();
    },
    cancel,
  });
}

async function readAll(read: Read): Promise<Blob> {
  const frames: BlobPart[] = [];
  for (let frame = await read(); frame; frame = await read()) frames.push(frame as BlobPart);
  return new Blob(frames);
}

/** If the connection breaks or falls silent, the call or its body fails with what `unreachable` gives. */
export async function fetchWatched(
  address: string,
  init: RequestInit,
  unreachable: () => Error,
  reprieve?: Reprieve,
): Promise<Response> {
  const connection = new AbortController();
  const { signal } = connection;
  const hangUp = () => connection.abort();
  init.signal?.throwIfAborted();
  init.signal?.addEventListener("abort", hangUp, { signal });
  const fail = (): never => {
    hangUp();
    throw init.signal?.aborted ? init.signal.reason : unreachable();
  };
  const headers = new Headers(init.headers);
  headers.set(HEARTBEAT_HEADER, "1");
  const sent = carry(address, { ...init, headers, signal, cache: "no-store" });
  const response = await hear(sent, heartbeatsToAnswer(init)).catch(fail);
  // A refusal may come from a proxy, or from the guards before the server's routes.
  if (!response.body || !response.headers.has(HEARTBEAT_HEADER)) return response;

  const pieces = response.body.getReader();
  const nextFrame = frameReader(async () => (await hear(pieces.read(), MISSED_HEARTBEATS, reprieve)).value);
  const read = () => nextFrame().catch(fail);
  const head: ResponseInit = JSON.parse(new TextDecoder().decode((await read()) ?? fail()));
  // A single answer is read here, since Response would replace the error of a body that fails.
  const streams = headers.get("content-type")?.startsWith("application/connect+");
  if (streams) return new Response(streamOf(read, hangUp), head);
  const body = await readAll(read).finally(hangUp);
  // The browser checks only the length of the response around the frames.
  if (body.size < Number(new Headers(head.headers).get("content-length"))) fail();
  return new Response(body, head);
}

export function serverAnswers(signal: AbortSignal): Promise<boolean> {
  return fetchWatched("role", { signal }, Error).then(
    (response) => response.ok,
    () => false,
  );
}
