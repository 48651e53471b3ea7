// Some games, from the one that has been quiet longest to the one that changed last.
import type { Game } from "../gen/boardd/v1/game_pb";

export class Shelf {
  games: Game[] = [];

  constructor(private readonly limit: number) {}

  drop(id: string) {
    this.games = this.games.filter((game) => game.id !== id);
  }

  /** Takes a game that has just changed. */
  renew(game: Game) {
    this.drop(game.id);
    this.games = [...this.games, game].slice(-this.limit);
  }

  /** Takes a game from a list. That comes newest first, so those that are here already have the better claim. */
  list(game: Game) {
    const place = this.games.findIndex(({ id }) => id === game.id);
    if (place >= 0) this.games[place] = game;
    else if (this.games.length < this.limit) this.games.unshift(game);
  }
}
