// The one line in which the page reports what went wrong, or what it has done.
import { Code } from "@connectrpc/connect";
import { signal } from "@preact/signals";
import { failureOf } from "../api/errors";
import { sentence } from "../trace/narrate";

const SHOWN_MS = 7000;

export const notice = signal("");
let timer: ReturnType<typeof setTimeout> | undefined;

export function notify(text: string) {
  notice.value = text;
  clearTimeout(timer);
  timer = setTimeout(() => {
    notice.value = "";
  }, SHOWN_MS);
}

export function report(error: unknown): undefined {
  const { code, message } = failureOf(error);
  if (code !== Code.Canceled) notify(sentence(message));
}
