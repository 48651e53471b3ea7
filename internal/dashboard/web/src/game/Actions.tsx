// What a player can do besides move: undo, offer, claim and resign.
import { useSignal } from "@preact/signals";
import { sideName } from "../chess/placement";
import { type Color, type Game, Status } from "../gen/boardd/v1/game_pb";
import type { Session } from "../state/session";
import { Button } from "../ui/fields";
import { Icon } from "../ui/Icon";
import { allowedIn } from "./allowed";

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
      onKeyDown={(event) => {
        if (event.repeat) event.preventDefault(); // a key that is held down would answer the question too
      }}
      onBlur={() => {
        asking.value = false;
      }}
    >
      {asking.value ? `${label}?` : label}
    </button>
  );
}

function Offer({ session, game, from, what }: Props & { from: Color; what: "draw" | "takeback" }) {
  const method = what === "draw" ? session.api.games.answerDraw : session.api.games.answerTakeback;
  const answer = (accept: boolean) => session.change((ids, options) => method({ ...ids, accept }, options));
  return (
    <div class="offer hint row small" role="status">
      <b>
        {sideName(from)} {what === "draw" ? "offers a draw" : "asks for a takeback"}.
      </b>
      {allowedIn(session, game).answer(from) && (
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
      {game.drawOffer > 0 && <Offer session={session} game={game} from={game.drawOffer} what="draw" />}
      {game.takebackOffer > 0 && <Offer session={session} game={game} from={game.takebackOffer} what="takeback" />}
    </>
  );
}

export function Actions({ session, game }: Props) {
  const { games } = session.api;
  const may = allowedIn(session, game);
  if (!may.change) return null;
  const act = (name: "undo" | "redo" | "offerDraw" | "offerTakeback" | "claimDraw" | "resign") => () =>
    session.change((ids, options) => games[name](ids, options));
  const abort = () => session.change((ids, options) => session.api.admin.abortGame(ids, options));
  return (
    <>
      {!game.seated && (
        <div class="row tight even">
          {game.status === Status.ONGOING || !may.undo ? (
            <Button class="steps" disabled={!may.undo} onClick={act("undo")}>
              <Icon icon="undo" /> Undo
            </Button>
          ) : (
            <Confirm label="Undo" onClick={act("undo")} />
          )}
          <Button class="steps" disabled={!may.redo} onClick={act("redo")}>
            <Icon icon="redo" /> Redo
          </Button>
        </div>
      )}
      {may.resign && (
        <div class="row tight even">
          {game.claimable.length > 0 ? (
            <Button class="primary" onClick={act("claimDraw")}>
              Claim draw
            </Button>
          ) : (
            <Button disabled={!may.offerDraw} onClick={act("offerDraw")}>
              Offer draw
            </Button>
          )}
          {may.callOff && <Confirm label="Call off" onClick={abort} />}
          <Confirm label="Resign" onClick={act("resign")} />
        </div>
      )}
      {may.resign && game.seated && (
        <Button disabled={!may.offerTakeback} onClick={act("offerTakeback")}>
          Ask for a takeback
        </Button>
      )}
    </>
  );
}
