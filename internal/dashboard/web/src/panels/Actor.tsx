// One actor from the inside.
import type { ComponentChildren } from "preact";
import { kindName, kindOf, pieceName } from "../chess/placement";
import { type Mark, Marks, MiniBoard } from "../stage/Board";
import { PieceIcon } from "../stage/Piece";
import { setParams } from "../state/route";
import { Select } from "../ui/fields";
import { Actions, Held } from "./Held";
import { Messages } from "./Log";
import { StateTree } from "./StateTree";
import type { Inside, Square, Subject } from "./subject";

const MAX_RECENT = 12;
const MAX_HISTORY = 50;

function Closures({ name, square }: { name: string; square: Square }) {
  const { piece = "", history = [], moveReach = [], captureReach = [] } = square;
  const reach = (label: string, squares: readonly string[], kind: Mark["kind"]) => (
    <figure>
      <MiniBoard placement={new Map([[name, piece]])} label={`${label}: ${squares.join(" ")}`}>
        <Marks marks={squares.map((target) => ({ square: target, kind }))} />
      </MiniBoard>
      <figcaption>{label}</figcaption>
    </figure>
  );
  const steps = history.map(({ fromSquare, toSquare, captured }) =>
    captured ? `${fromSquare}×${toSquare} (${kindName(kindOf(captured))})` : `${fromSquare}–${toSquare}`,
  );
  return (
    <>
      <div class="closures">
        {reach("Move closure", moveReach, "target")}
        {reach("Capture closure", captureReach, "capture")}
        <p class="muted">Where each says yes. A square knows no other piece, so nothing blocks it.</p>
      </div>
      <p>
        <b>History</b> <span class="muted">{steps.slice(0, MAX_HISTORY).join(", ") || "It has not moved."}</span>
      </p>
    </>
  );
}

function Portrait({ name, inside }: { name: string; inside: Inside }) {
  const { about, facts, lastFailure, square, fields, fieldsBefore } = inside;
  const holds = square && (square.synced ? pieceName(square.piece) : "not synced yet");
  return (
    <>
      <h2 class="actor-title">
        {square?.piece && <PieceIcon piece={square.piece} />}
        {name} <span class="muted">{holds ?? about}</span>
      </h2>
      {square?.piece && <Closures name={name} square={square} />}
      {fields && <StateTree fields={fields} before={fieldsBefore} />}
      <dl class="facts">
        {Object.entries(facts).map(([term, fact]) => (
          <div key={term}>
            <dt>{term}</dt>
            <dd>{fact}</dd>
          </div>
        ))}
      </dl>
      {lastFailure && <p class="warning">Last failure: {lastFailure}.</p>}
    </>
  );
}

interface Props {
  subject: Subject;
  children?: ComponentChildren;
}

/** The menu of actors, and the ways to break the chosen one. */
export function ActorPicker({ subject, label, children }: Props & { label: string }) {
  const chosen = {
    get value() {
      return subject.chosen;
    },
    set value(actor: string) {
      setParams({ actor });
    },
  };
  return (
    <div class="row">
      <Select label={label} bare value={chosen} options={subject.actors} />
      {children}
      <Actions actions={subject.faults} />
    </div>
  );
}

export function Actor({ subject, children }: Props) {
  const { player, past, chosen, inside, inFlight } = subject;
  if (!chosen) return <p class="muted">There is no actor yet.</p>;
  const mailbox = inFlight?.filter(({ message }) => message.receiver === chosen);
  return (
    <div class="scroll stack">
      <ActorPicker subject={subject} label="Actor" />
      {inside && <Portrait key={chosen} name={chosen} inside={inside} />}
      {mailbox && <Held title="Mailbox" waiting={mailbox} empty={`No message is on its way to ${chosen}.`} />}
      {children}
      <h3>Recent messages</h3>
      <Messages player={player} operations={past} actor={chosen} limit={MAX_RECENT} />
    </div>
  );
}
