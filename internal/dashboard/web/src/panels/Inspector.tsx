// One actor from the inside.
import { useSignal } from "@preact/signals";
import { api } from "../api/client";
import { isSquare, kindName, pieceName, pieceOf } from "../chess/placement";
import type { InspectActorResponse } from "../gen/boardd/v1/debug_service_pb";
import { ActorState } from "../gen/boardd/v1/debugger_pb";
import { type Mark, Marks, MiniBoard } from "../stage/Board";
import { PieceIcon } from "../stage/Piece";
import type { Session } from "../state/session";
import { Select } from "../ui/fields";
import { bindParam, usePolling } from "../ui/hooks";
import { NeedsAdmin } from "../ui/TokenForm";
import { ACTORS, Messages } from "./Log";
import { SendForm } from "./SendForm";

const POLL_MS = 500;

export const STATES: Record<ActorState, string> = {
  [ActorState.UNSPECIFIED]: "",
  [ActorState.IDLE]: "idle",
  [ActorState.BUSY]: "busy",
  [ActorState.RESTARTING]: "restarting",
};

export const inspected = bindParam("actor", "coordinator");

function Closures({ square, view }: { square: string; view: InspectActorResponse }) {
  const placement = new Map([[square, pieceOf(view)]]);
  const reach = (label: string, squares: string[], kind: Mark["kind"]) => (
    <figure>
      <MiniBoard placement={placement} label={`${label}: ${squares.join(" ")}`}>
        <Marks marks={squares.map((target) => ({ square: target, kind }))} />
      </MiniBoard>
      <figcaption>{label}</figcaption>
    </figure>
  );
  const steps = view.history.map(({ fromSquare, toSquare, captured }) =>
    captured ? `${fromSquare}×${toSquare} (${kindName(captured)})` : `${fromSquare}–${toSquare}`,
  );
  return (
    <>
      <div class="closures">
        {reach("Move closure", view.moveReach, "target")}
        {reach("Capture closure", view.captureReach, "capture")}
        <p class="muted">Where each says yes. A square knows no other piece, so nothing blocks it.</p>
      </div>
      <p>
        <b>History</b> <span class="muted">{steps.slice(0, 50).join(", ") || "It has not moved."}</span>
      </p>
    </>
  );
}

export function ActorTitle({ name, piece, about }: { name: string; piece?: string; about?: string }) {
  return (
    <h2 class="actor-title">
      {piece && <PieceIcon piece={piece} />}
      {name} <span class="muted">{about}</span>
    </h2>
  );
}

export function Facts({ facts }: { facts: Record<string, string | number | bigint> }) {
  return (
    <dl class="facts">
      {Object.entries(facts).map(([term, fact]) => (
        <div key={term}>
          <dt>{term}</dt>
          <dd>{fact}</dd>
        </div>
      ))}
    </dl>
  );
}

function Inside({ session, name }: { session: Session; name: string }) {
  const latest = useSignal<InspectActorResponse | undefined>(undefined);
  usePolling(
    async (signal) => {
      latest.value = await api.debug
        .inspectActor({ gameId: session.gameId, actor: name }, { signal })
        .catch(() => latest.value);
    },
    POLL_MS,
    [],
  );
  const view = latest.value;
  if (!view?.actor) return <p class="muted">Looking…</p>;
  const { state, mailboxDepth, generation, restarts, lastFailure } = view.actor;
  const piece = pieceOf(view);
  const holds = view.seated ? pieceName(piece) : "not synced yet";
  const facts = { State: STATES[state], Mailbox: mailboxDepth, Generation: generation, Restarts: restarts };
  return (
    <>
      <ActorTitle
        name={name}
        piece={piece}
        about={isSquare(name) ? holds : "sees the whole board, and serves one call at a time"}
      />
      <Facts facts={facts} />
      {lastFailure && <p class="warning">The last one {lastFailure}.</p>}
      {piece && <Closures square={name} view={view} />}
    </>
  );
}

export function Inspector({ session }: { session: Session }) {
  const name = ACTORS.includes(inspected.value) ? inspected.value : "coordinator";
  return (
    <div class="scroll stack">
      <div class="row">
        <Select label="Actor" bare value={inspected} options={ACTORS} />
        <span class="muted">or click one on the board</span>
      </div>
      {session.attached.value ? (
        <Inside key={name} session={session} name={name} />
      ) : (
        <NeedsAdmin what="Looking inside an actor" crowded={session.crowded.value} />
      )}
      {isSquare(name) && <SendForm key={`send ${name}`} session={session} square={name} />}
      <h3>Recent messages</h3>
      <Messages player={session.player} actor={name} limit={12} />
    </div>
  );
}
