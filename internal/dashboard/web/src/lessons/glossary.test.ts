import assert from "node:assert/strict";
import { test } from "node:test";
import source from "../../../../../docs/lessons/glossary.md" with { type: "text" };
import { ENTRIES, type Entry, entryOf, findTerms } from "./glossary";

function linksIn(text: string, linked: Set<Entry> = new Set()): string[] {
  const pieces = findTerms(text, linked);
  assert.equal(pieces.map(([piece]) => piece).join(""), text);
  return pieces.flatMap(([piece, entry]) => (entry ? [`${piece}: ${entry.term}`] : []));
}

test("each heading is an entry, in alphabetical order, and no two entries share a word", () => {
  const terms = ENTRIES.map(({ term }) => term);
  const headings = [...source.matchAll(/^## (.*)/gm)].map(([, heading]) => heading);
  assert.deepEqual(terms, headings);
  assert.deepEqual(terms, terms.toSorted(new Intl.Collator("en").compare));
  for (const entry of ENTRIES) {
    assert.doesNotMatch(entry.definition, /^(Also:|##)/m);
    for (const form of entry.forms) assert.equal(entryOf(form), entry);
  }
});

test("a term is found once, in any of its forms, and never inside another word", () => {
  assert.deepEqual(linksIn("Watchers hear at the commit\npoint. A watcher is no factor, nor part of a seat-belt."), [
    "Watchers: watcher",
    "commit\npoint: commit point",
  ]);
  const linked = new Set<Entry>();
  assert.deepEqual(linksIn("It is synced.", linked), ["synced: sync"]);
  assert.deepEqual(linksIn("That is a seat.", linked), []);
});

test("a verb, or a king in check, is not taken for a term", () => {
  assert.deepEqual(linksIn("Run it. The code that runs calls it and receives it, with the king in check."), []);
  assert.deepEqual(linksIn("A bad run breaks 2 checks."), ["run: run", "checks: check"]);
});
