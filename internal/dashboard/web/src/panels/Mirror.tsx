// The coordinator's quad bitboard, beside the fold of what the 64 squares say.
import { useSignal } from "@preact/signals";
import { api } from "../api/client";
import { type Placement, readPlacement, SQUARES } from "../chess/placement";
import { bitOf, foldPlane, PLANES } from "../chess/planes";
import type { DebugState } from "../gen/boardd/v1/debugger_pb";
import { MiniBoard } from "../stage/Board";
import { centerOf } from "../stage/geometry";
import { report } from "../state/notice";
import type { Session } from "../state/session";
import { answeredIn } from "../trace/recording";
import { Button } from "../ui/fields";

function Plane({ word }: { word: bigint }) {
  const cells = (set: boolean) =>
    SQUARES.filter((square) => ((word & bitOf(square)) !== 0n) === set).map((square) => centerOf(square, false));
  const hex = word.toString(16).padStart(16, "0");
  return (
    <figure class="plane">
      <svg viewBox="0 0 800 800" role="img" aria-label={hex}>
        <path
          class="clear"
          d={cells(false)
            .map(({ x, y }) => `M${x - 10} ${y - 10}h20v20h-20z`)
            .join("")}
        />
        <path
          d={cells(true)
            .map(({ x, y }) => `M${x - 42} ${y - 42}h84v84h-84z`)
            .join("")}
        />
      </svg>
      <code>
        {hex.slice(0, 8)} {hex.slice(8)}
      </code>
    </figure>
  );
}

export function Quad({ title, note, placement }: { title: string; note: string; placement: Placement }) {
  return (
    <section>
      <h3>
        {title} <small>{note}</small>
      </h3>
      <div class="planes">
        {PLANES.map(({ name, pieces }) => (
          <Plane key={name} word={foldPlane(placement, pieces)} />
        ))}
      </div>
    </section>
  );
}

export function PlaneNames() {
  return (
    <div class="planes names">
      {PLANES.map(({ name }) => (
        <span key={name}>{name}</span>
      ))}
    </div>
  );
}

export function Agreement({ mirror, fold }: { mirror: Placement; fold: Placement }) {
  const differences = SQUARES.filter((square) => mirror.get(square) !== fold.get(square)).length;
  return (
    <span class={differences === 0 ? "verdict answer" : "verdict order"}>
      {differences === 0 ? "✓ mirror XOR fold = 0" : `≠ on ${differences} of 64 squares`}
    </span>
  );
}

export function Mirror({ session, state }: { session: Session; state: DebugState }) {
  const verdict = useSignal("");
  const { player } = session;
  const current = player.current.value;
  const auditing = current?.operation.name === "Audit" && player.beat.value !== undefined;
  const heard = auditing ? current.messages.slice(0, player.sent.value) : [];
  const answers = heard.filter(({ name }) => name === "i_am").length;
  // An audit that is being replayed is compared with the board of its own time.
  const mirror = readPlacement(auditing ? current.operation.placement : (state.game?.fen ?? ""));
  const fold = auditing ? answeredIn(heard) : readPlacement(state.placement);
  const ask = async () => {
    verdict.value = "";
    const audit = await session.call(({ gameId }, options) => api.debug.audit({ gameId }, options)).catch(report);
    if (audit)
      verdict.value = audit.consistent
        ? "The last audit found the squares, the mirror and the journal in agreement."
        : audit.problems.join(" ");
  };
  return (
    <div class="scroll stack">
      <div class="row">
        <Button class="primary" onClick={ask}>
          Ask all 64
        </Button>
        <Agreement mirror={mirror} fold={fold} />
      </div>
      <PlaneNames />
      <Quad title="The mirror" note="the coordinator's four words" placement={mirror} />
      <Quad
        title="The fold"
        note={auditing ? `${answers} of 64 answers` : "of what the squares last reported"}
        placement={fold}
      />
      <div class="fold">
        <MiniBoard placement={fold} label="The fold as a board" />
        <div class="stack">
          <p class="muted">
            A piece is four bits, one in each plane. Each square's answer is XORed in as it arrives, so the order makes
            no difference.
          </p>
          {verdict.value && !auditing && <output>{verdict.value}</output>}
        </div>
      </div>
    </div>
  );
}
