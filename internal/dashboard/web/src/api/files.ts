// Reads the static site's data. Each file is a script that leaves a value on its own element, as internal/site writes it.
import { siteFolder } from "../state/host";
import { Unavailable } from "./plain";

const TIMEOUT_MS = 120_000;

/** The browser's cache may hold a damaged copy of these, so they are asked for under a new address. */
const failed = new Set<string>();

export function readFile<T>(name: string): Promise<T> {
  const script: HTMLScriptElement & { data?: T } = document.createElement("script");
  script.src = `${siteFolder}/${name}${failed.has(name) ? `?again=${Date.now()}` : ""}`;
  return new Promise((resolve, reject) => {
    const finish = () => {
      clearTimeout(timer);
      script.remove();
      if (script.data !== undefined) return resolve(script.data);
      failed.add(name);
      reject(new Unavailable("a part of this site did not load. Check your connection, or reload the page"));
    };
    const timer = setTimeout(finish, TIMEOUT_MS);
    script.onload = script.onerror = finish;
    document.head.append(script);
  });
}

const ZERO = "!".charCodeAt(0);
const HIGHEST_DIGIT = "u";

/** Reads Ascii85, in which five digits are four bytes. Here v stands for a double quote, and w for a backslash. */
export function decodeBytes(text: string): Uint8Array<ArrayBuffer> {
  const padding = (5 - (text.length % 5)) % 5;
  const digits = text.replaceAll("v", '"').replaceAll("w", "\\") + HIGHEST_DIGIT.repeat(padding);
  const words = new DataView(new ArrayBuffer((digits.length / 5) * 4));
  for (let group = 0; group < digits.length / 5; group++) {
    let word = 0;
    for (let i = 0; i < 5; i++) word = word * 85 + digits.charCodeAt(group * 5 + i) - ZERO;
    words.setUint32(group * 4, word);
  }
  return new Uint8Array(words.buffer, 0, words.byteLength - padding);
}
