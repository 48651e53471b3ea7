// The static site's engine: the server's own handler of runs, as WebAssembly in a worker. Its side is internal/site/engine.
import { signal } from "@preact/signals";
import { decodeBytes, readFile } from "./files";
import { readAnswer, Unavailable } from "./plain";

const PARTS_AT_ONCE = 4;

/** How much of the engine has come, from 0 to 1. It is unset unless the engine is being loaded or started. */
export const engineProgress = signal<number | undefined>(undefined);

interface Description {
  parts: string[];
  /** The script that starts them. */
  worker: string;
}

interface Answer {
  id: number;
  status: number;
  body: string;
}

type Report = Answer | { ready: true } | { ended: string };

/** These are kept, so that another try asks only for those that are missing. */
const loadedParts = new Map<string, Blob>();
const waiting = new Map<number, { resolve(answer: Answer): void; reject(error: Error): void }>();
let lastId = 0;
let running: Promise<Worker> | undefined;

async function download(parts: string[]): Promise<Blob> {
  const missing = parts.filter((name) => !loadedParts.has(name));
  const loadMissing = async () => {
    for (let name = missing.shift(); name; name = missing.shift()) {
      loadedParts.set(name, new Blob([decodeBytes(await readFile<string>(name))]));
      engineProgress.value = loadedParts.size / parts.length;
    }
  };
  const outcomes = await Promise.allSettled(Array.from({ length: PARTS_AT_ONCE }, loadMissing));
  const failure = outcomes.find((outcome) => outcome.status === "rejected");
  if (failure) throw failure.reason;
  return new Blob(parts.map((name) => loadedParts.get(name) ?? ""));
}

function launch(script: string, gzipped: Blob): Promise<Worker> {
  // A worker may come from a blob even in a sandboxed frame, and whatever type the host gives to scripts.
  const address = URL.createObjectURL(new Blob([script], { type: "text/javascript" }));
  const worker = new Worker(address);
  return new Promise<Worker>((resolve, reject) => {
    const end = (why: string) => {
      const error = new Unavailable(`the engine that runs the actors in this browser has stopped (${why})`);
      worker.onmessage = worker.onerror = null;
      worker.terminate();
      running = undefined;
      reject(error);
      for (const request of waiting.values()) request.reject(error);
    };
    worker.onerror = (event) => {
      event.preventDefault();
      end(event.message || "the browser did not let it start");
    };
    worker.onmessage = ({ data }: MessageEvent<Report>) => {
      if ("ready" in data) resolve(worker);
      else if ("ended" in data) end(data.ended);
      else waiting.get(data.id)?.resolve(data);
    };
    worker.postMessage(gzipped);
  }).finally(() => URL.revokeObjectURL(address));
}

async function load(): Promise<Worker> {
  if (!globalThis.WebAssembly) throw new Error("the scenes need WebAssembly, which is turned off in this browser");
  engineProgress.value = 0;
  try {
    const { parts, worker } = await readFile<Description>("engine.js");
    return await launch(worker, await download(parts));
  } finally {
    engineProgress.value = undefined;
  }
}

/** Starts the engine unless it is running. So after a failure, the next request starts it afresh. */
export function startEngine(): Promise<Worker> {
  running ??= load().catch((error) => {
    running = undefined;
    throw error;
  });
  return running;
}

export async function askEngine<T>(path: string, body: string, signal: AbortSignal): Promise<T> {
  signal.throwIfAborted();
  const id = ++lastId;
  const settled = new AbortController();
  const answer = new Promise<Answer>((resolve, reject) => {
    waiting.set(id, { resolve, reject });
    signal.addEventListener("abort", () => reject(signal.reason), { signal: settled.signal });
    startEngine().then((worker) => {
      if (signal.aborted) return;
      worker.postMessage({ id, path, body });
      signal.addEventListener("abort", () => worker.postMessage({ id }), { signal: settled.signal });
    }, reject);
  }).finally(() => {
    waiting.delete(id);
    settled.abort();
  });
  const { status, body: text } = await answer;
  return readAnswer(status, text);
}
