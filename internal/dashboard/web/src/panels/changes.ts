// Compares an actor's state with what it was a step earlier.
import type { Field } from "./subject";

export interface Compared {
  name: string;
  value?: string;
  change?: "added" | "removed" | "changed";
  /** The value that a changed leaf had. */
  was?: string;
  fields: readonly Compared[];
  /** Whether anything has changed here or below. */
  touched: boolean;
}

function whole(field: Field, change: "added" | "removed"): Compared {
  return { ...field, change, fields: (field.fields ?? []).map((part) => whole(part, change)), touched: true };
}

function compareOne(now: Field, before: Field): Compared {
  const fields = compare(now.fields ?? [], before.fields ?? []);
  if (now.value !== before.value) return { ...now, change: "changed", was: before.value, fields, touched: true };
  return { ...now, fields, touched: fields.some(({ touched }) => touched) };
}

/** The fields as they are now, and after them those that have gone. */
export function compare(now: readonly Field[], before: readonly Field[]): Compared[] {
  const earlier = new Map(before.map((field) => [field.name, field]));
  const names = new Set(now.map(({ name }) => name));
  const present = now.map((field) => {
    const old = earlier.get(field.name);
    return old ? compareOne(field, old) : whole(field, "added");
  });
  return [...present, ...before.filter(({ name }) => !names.has(name)).map((field) => whole(field, "removed"))];
}
