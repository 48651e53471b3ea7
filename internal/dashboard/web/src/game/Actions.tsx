// What a player can do besides move: undo, offer, claim and resign.
import { useSignal } from "@preact/signals";
import { sideName } from "../chess/placement";
import { type Color, type Game, Status } from "../gen/boardd/v1/game_pb";
import type { Session } from "../state/session";
import { Button } from "../ui/fields";
import { Icon } from "../ui/Icon";

interface Props {
  session: Session;
  game: Game;
}

/** A button for what cannot be taken back. It asks for a second click. */
export function Confirm({ label, onClick }: { label: string; onClick(): void }) {
  const asking = useSignal(false);
  const click = () => {
    if (asking.value) onClick();
    asking.value = !asking.value;
  };
  return (
    <button
      type="button"
      class={asking.value ? "danger" : undefined}
      onClick={click}
      onBlur={() => {
        asking.value = false;
      }}
    >
      {asking.value ? `${label}?` : label}
    </button>
  );
}

function Offer({ session, from, what }: { session: Session; from: Color; what: "draw" | "takeback" }) {
  const method = what === "draw" ? session.api.games.answerDraw : session.api.games.answerTakeback;
  const answer = (accept: boolean) => session.change((ids, options) => method({ ...ids, accept }, options));
  return (
    <div class="offer hint row small" role="status">
      <b>
        {sideName(from)} {what === "draw" ? "offers a draw" : "asks for a takeback"}.
      </b>
      {!session.watching.value && session.seat.value !== from && (
        <>
          <Button class="primary" onClick={() => answer(true)}>
            Accept
          </Button>
          <Button onClick={() => answer(false)}>Decline</Button>
        </>
      )}
    </div>
  );
}

export function Offers({ session, game }: Props) {
  return (
    <>
      {game.drawOffer > 0 && <Offer session={session} from={game.drawOffer} what="draw" />}
      {game.takebackOffer > 0 && <Offer session={session} from={game.takebackOffer} what="takeback" />}
    </>
  );
}

export function Actions({ session, game }: Props) {
  const { games } = session.api;
  const playing = !game.lab && game.status === Status.ONGOING;
  const act = (name: "undo" | "redo" | "offerDraw" | "offerTakeback" | "claimDraw" | "resign") => () =>
    session.change((ids, options) => games[name](ids, options));
  const abort = () => session.change((ids, options) => session.api.admin.abortGame(ids, options));
  return (
    <>
      {!game.seated && (
        <div class="row tight even">
          {game.status === Status.ONGOING || game.ply === 0 ? (
            <Button class="steps" disabled={game.ply === 0} onClick={act("undo")}>
              <Icon icon="undo" /> Undo
            </Button>
          ) : (
            <Confirm label="Undo" onClick={act("undo")} />
          )}
          <Button class="steps" disabled={game.redoable === 0} onClick={act("redo")}>
            <Icon icon="redo" /> Redo
          </Button>
        </div>
      )}
      {playing && (
        <div class="row tight even">
          {game.claimable.length > 0 ? (
            <Button class="primary" onClick={act("claimDraw")}>
              Claim draw
            </Button>
          ) : (
            <Button onClick={act("offerDraw")}>Offer draw</Button>
          )}
          {game.seated && game.ply < 2 && <Confirm label="Call off" onClick={abort} />}
          <Confirm label="Resign" onClick={act("resign")} />
        </div>
      )}
      {playing && game.seated && (
        <Button disabled={game.ply === 0} onClick={act("offerTakeback")}>
          Ask for a takeback
        </Button>
      )}
    </>
  );
}
