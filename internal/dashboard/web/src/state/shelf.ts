// Some games, from the one that has been quiet longest to the one that changed last.
import type { Game } from "../gen/boardd/v1/game_pb";

export class Shelf {
  private places: { game: Game; claim: number }[] = [];

  /** A full shelf gives up the game with the weakest claim, and of several the quietest. */
  constructor(
    private readonly limit: number,
    private readonly claimOf: (game: Game) => number,
  ) {}

  get games(): Game[] {
    return this.places.map(({ game }) => game);
  }

  clear() {
    this.places = [];
  }

  drop(id: string) {
    this.places = this.places.filter(({ game }) => game.id !== id);
  }

  /** Takes a game that has just changed. */
  renew(game: Game) {
    this.drop(game.id);
    this.insert(game, this.places.length);
  }

  /** Takes a game from a list. That comes newest first, so a game that is not here yet counts as the quietest. */
  list(game: Game) {
    const known = this.places.findIndex((place) => place.game.id === game.id);
    this.drop(game.id);
    this.insert(game, Math.max(known, 0));
  }

  private insert(game: Game, at: number) {
    this.places.splice(at, 0, { game, claim: this.claimOf(game) });
    if (this.places.length <= this.limit) return;
    const weakest = this.places.reduce((weakest, place) => (place.claim < weakest.claim ? place : weakest));
    this.drop(weakest.game.id);
  }
}
