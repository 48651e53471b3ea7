// Tokens are kept for the tab alone, so two tabs can hold the two seats of one game.
import { stored } from "./stored";

const MAX_SEATS = 20;

export const token = stored("sessionStorage", "token", "");
const seats = stored("sessionStorage", "seats", "");
const lastLoss = stored("sessionStorage", "lostSeat", "");

export const seatToken = (gameId: string) => new URLSearchParams(seats.value).get(gameId) ?? "";

export function keepSeat(gameId: string, seat: string) {
  const others = [...new URLSearchParams(seats.value)].filter(([id]) => id !== gameId);
  seats.value = new URLSearchParams([...others, [gameId, seat]].slice(-MAX_SEATS)).toString();
}

/** Forgets a seat's token that the server has refused, and remembers why. */
export function loseSeat(gameId: string, why: string) {
  lastLoss.value = new URLSearchParams({ [gameId]: why }).toString();
  keepSeat(gameId, "");
}

export const whySeatIsLost = (gameId: string) =>
  seatToken(gameId) ? undefined : (new URLSearchParams(lastLoss.value).get(gameId) ?? undefined);
