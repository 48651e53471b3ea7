// What the tab's token allows. The page asks first, since the server logs each call that it refuses.
import { signal } from "@preact/signals";
import { fetchJson, Unauthorized } from "../api/plain";
import { token } from "./tokens";

export type Role = "stranger" | "spectator" | "player" | "admin";

/** Whether a role may create games, and play those without seats. */
export const isPlayer = (role: Role | undefined) => role === "player" || role === "admin";

/** Unset until the server has said. */
export const role = signal<Role | undefined>(undefined);
token.subscribe(() => {
  role.value = undefined;
});

/** A token that the server does not know makes a stranger. */
export function roleOf(bearer: string): Promise<Role> {
  return fetchJson<Role>("role", { headers: bearer ? { authorization: `Bearer ${bearer}` } : {} }).catch((error) => {
    if (error instanceof Unauthorized) return "stranger";
    throw error;
  });
}

export async function learnRole() {
  const asked = token.peek();
  const answer = await roleOf(asked);
  if (asked === token.peek()) role.value = answer;
}
