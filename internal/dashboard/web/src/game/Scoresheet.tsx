// The game as chess players see it, beside the board.
import { useSignal } from "@preact/signals";
import type { Game } from "../gen/boardd/v1/game_pb";
import { DEMO_ID, demoRuns } from "../state/demo";
import { setParams } from "../state/route";
import type { Session } from "../state/session";
import { Button, Checkbox, Form, Input } from "../ui/fields";
import { Actions } from "./Actions";
import { allowedIn } from "./allowed";
import { More } from "./More";
import { MoveList } from "./MoveList";
import { homeOf } from "./mode";
import { Palette } from "./Palette";
import { Scoreboard } from "./Scoreboard";

function TypedMove({ session, game }: { session: Session; game: Game }) {
  const { lab } = game;
  const allowed = allowedIn(session, game).move;
  const typed = useSignal("");
  const submit = () => {
    void session.move(typed.value.trim());
    typed.value = "";
  };
  const claim = () => {
    const move = typed.value.trim();
    void session.change((ids, options) => session.api.games.claimDraw({ ...ids, move }, options), move);
    typed.value = "";
  };
  return (
    <Form look="row tight" onSubmit={submit}>
      <Input label="Move" bare required value={typed} placeholder={`Type a move: ${lab ? "c1f4" : "Nf3"}`} />
      <button type="submit" disabled={!allowed}>
        Play
      </button>
      {allowed && !lab && typed.value.trim() && (
        <Button title="Play this move and claim the draw that it brings about" onClick={claim}>
          Claim
        </Button>
      )}
    </Form>
  );
}

export function Scoresheet({ session, game, flipped }: { session: Session; game: Game; flipped: boolean }) {
  return (
    <section class="card scoresheet">
      <Scoreboard session={session} game={game} flipped={flipped} />
      {game.id === DEMO_ID && allowedIn(session, game).change && <Checkbox label="Play by itself" value={demoRuns} />}
      {game.lab && <Palette session={session} />}
      <MoveList session={session} lab={game.lab} onFlip={() => setParams({ side: flipped ? "white" : "black" })} />
      {homeOf(session) === "playing" && <TypedMove session={session} game={game} />}
      <Actions session={session} game={game} />
      <More session={session} game={game} />
    </section>
  );
}
