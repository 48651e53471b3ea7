// The glossary, and where a text uses its terms. It is in the bundle, since a game's captions need it and load no course.
import source from "../../../../../docs/lessons/glossary.md" with { type: "text" };

export interface Entry {
  term: string;
  /** In Markdown. */
  definition: string;
  /** The term itself, and the other words that lead to this entry. */
  forms: string[];
}

const ENTRY = /^## (.*)\n\n([\s\S]*?)(?:\n\nAlso: (.*)\.)?\n(?=\n## |(?![\s\S]))/gm;

export const ENTRIES: Entry[] = [...source.matchAll(ENTRY)].map(([, term = "", definition = "", also]) => ({
  term,
  definition,
  forms: [term, ...(also?.split(", ") ?? [])],
}));

const BY_FORM = new Map(ENTRIES.flatMap((entry) => entry.forms.map((form) => [form.toLowerCase(), entry])));

// A longer form comes first, so that "commit point" is not taken for "commit".
const LONGEST_FIRST = [...BY_FORM.keys()].sort((a, b) => b.length - a.length);
const ANY_FORM = new RegExp(`(?<![\\w-])(?:${LONGEST_FIRST.join("|").replaceAll(" ", "\\s")})s?(?![\\w-])`, "gi");

/** These are everyday verbs too, and a king can be in check. Only the word before one shows that it is our noun. */
const AMBIGUOUS = /^(call|check|run|search|trace)(s?)$/i;
const BEFORE_SINGULAR = /\b(a|the|this|each|every|one|no|any|its|your|whole|same|bad|shorter|shortest|first)\s$/i;
const BEFORE_PLURAL = /\b(the|these|some|all|other|its|your|bad|adds|has|\d+)\s$/i;

/** The entry of a form, or of its plural. */
export function entryOf(word: string): Entry | undefined {
  const form = word.toLowerCase().replace(/\s/g, " ");
  return BY_FORM.get(form) ?? BY_FORM.get(form.replace(/s$/, ""));
}

function isMeantAsTerm(word: string, before: string): boolean {
  if (/^receive/.test(word)) return false; // The method has a capital.
  const [ambiguous, , plural] = word.match(AMBIGUOUS) ?? [];
  return !ambiguous || (plural ? BEFORE_PLURAL : BEFORE_SINGULAR).test(before);
}

/** Cuts a text into pieces, of which each first use of a term has its entry. It adds those entries to `linked`. */
export function findTerms(text: string, linked: Set<Entry>): [text: string, entry?: Entry][] {
  const pieces: [string, Entry?][] = [];
  let end = 0;
  for (const { 0: word, index } of text.matchAll(ANY_FORM)) {
    const entry = entryOf(word);
    if (!entry || linked.has(entry) || !isMeantAsTerm(word, text.slice(0, index))) continue;
    linked.add(entry);
    pieces.push([text.slice(end, index)], [word, entry]);
    end = index + word.length;
  }
  return [...pieces, [text.slice(end)]];
}
