// Reads what is special in a lesson's Markdown: its prediction, links, diagrams and code.
import { create } from "@bufbuild/protobuf";
import { type Message, MessageSchema } from "../gen/boardd/v1/trace_pb";

/** A page's name in the address: "3" for 3-two-actors-agree.md, and "" for README.md. */
export const pageName = (file: string) => file.replace(/^README\.md$|(?<=^\d+)-.*|\.md$/, "");

/** The files of the numbered lessons, in their order. */
export const lessonFiles = (files: string[]) =>
  files.filter((file) => /^\d/.test(file)).sort((a, b) => Number(pageName(a)) - Number(pageName(b)));

/** The fragment that leads to a heading in a Markdown file. */
export const anchorOf = (heading: string) =>
  heading
    .toLowerCase()
    .replace(/[^\w -]/g, "")
    .replaceAll(" ", "-");

/** The route already is the address's fragment, so a heading is one of its parameters. */
export const sectionLink = (page: string, anchor?: string) => `#/lesson/${page}${anchor ? `?section=${anchor}` : ""}`;

/** Where a link on a page leads in the dashboard. It has no place for the answers, or for the other files of the repository. */
export function addressOf(href: string, page = ""): string | undefined {
  if (href.startsWith("#/")) return href;
  const [, route] = href.match(/^http:\/\/127\.0\.0\.1:8064\/(#.*)/) ?? [];
  const [inCourse, file, anchor] = href.match(/^((?:\d+-[\w-]+|README|glossary|teaching)\.md)?(?:#(.*))?$/) ?? [];
  return route ?? (inCourse && sectionLink(file ? pageName(file) : page, anchor));
}

export interface Prediction {
  question: string;
  options: { letter: string; text: string }[];
  scene: string;
  right: string;
  why: string;
}

const PREDICTION =
  /## Predict, then run\n\n(.*?)\n\n(- .*?)\n\n\[Open the scene\]\S*?scene=(\w+).*?<\/summary>\n\n\*\*([A-C])\.\*\* (.*?)\n\n<\/details>/s;

export function splitPage(page: string): { before: string; prediction?: Prediction; after: string } {
  const found = page.match(PREDICTION);
  if (!found) return { before: page, after: "" };
  const [whole, question = "", list = "", scene = "", right = "", why = ""] = found;
  const options = [...list.matchAll(/^- \*\*([A-C])\.\*\* (.*)/gm)].map(([, letter = "", text = ""]) => ({
    letter,
    text,
  }));
  const [before = "", after = ""] = page.split(whole);
  return { before, prediction: { question, options, scene, right, why }, after };
}

export function readMermaid(diagram: string): Message[] {
  const arrows = diagram.matchAll(/^ *(\w+)--?(?:>>|x)(\w+): (?:([\d.]+) )?(\w+) ?(.*?)(?: ?\[(.*)\])?$/gm);
  return [...arrows].map(([, sender, receiver, stamp, name, words = "", fate]) => {
    const detail = words.replace(/#(\d+);/g, (_, code) => String.fromCharCode(Number(code)));
    return create(MessageSchema, { sender, receiver, stamp, name, detail, fate });
  });
}

const GRAMMARS: Record<string, RegExp> = {
  go: /(?<comment>\/\/.*)|(?<string>"(?:\\.|[^"\\])*")|(?<keyword>\b(?:func|type|struct|interface|return|if|else|for|range|switch|case|default|var|defer|go|select)\b)|\w+|./g,
  diff: /(?<added>^\+.*)|(?<removed>^-.*)|.+/g,
  console: /(?<command>^\$ .*)|(?<comment>^#.*|^\.\.\.$)|.+/g,
};

/** Cuts a line of code into pieces, each with its kind or "". */
export function highlight(line: string, language: string): [kind: string, text: string][] {
  const pieces: [string, string][] = [];
  for (const { 0: text, groups = {} } of line.matchAll(GRAMMARS[language] ?? /.+/g)) {
    const kind = Object.keys(groups).find((name) => groups[name]) ?? "";
    const last = pieces.at(-1);
    if (last?.[0] === kind) last[1] += text;
    else pieces.push([kind, text]);
  }
  return pieces;
}
