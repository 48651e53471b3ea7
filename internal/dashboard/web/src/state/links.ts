// The seat tokens that this tab's arbiter has issued. The server tells each only once, so they outlast a reload.
import { Color, type Game } from "../gen/boardd/v1/game_pb";
import { stored } from "./stored";

const MAX_ISSUED = 100;

const issued = stored("sessionStorage", "issued", "");

/** The key changes when a token is replaced, here or elsewhere, so a void token is never found. */
function keyOf(game: Game, side: Color): string {
  const reissues = side === Color.WHITE ? game.whiteReissues : game.blackReissues;
  return [game.id, game.createTime?.seconds, side, reissues].join(" ");
}

export const issuedToken = (game: Game, side: Color) => new URLSearchParams(issued.value).get(keyOf(game, side));

export function keepIssued(game: Game, side: Color, token: string) {
  const all = [...new URLSearchParams(issued.value), [keyOf(game, side), token]];
  issued.value = new URLSearchParams(all.slice(-MAX_ISSUED)).toString();
}
