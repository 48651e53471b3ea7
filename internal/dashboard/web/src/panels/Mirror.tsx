// The coordinator's quad bitboard, beside the fold of what the 64 squares say.
import { type Placement, SQUARES } from "../chess/placement";
import { bitOf, foldPlane, PLANES } from "../chess/planes";
import { MiniBoard } from "../stage/Board";
import { centerOf } from "../stage/geometry";
import { sentence } from "../trace/narrate";
import { auditIn } from "../trace/recording";
import { Button } from "../ui/fields";
import type { Subject } from "./subject";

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

function Quad({ title, note, placement }: { title: string; note: string; placement: Placement }) {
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

function PlaneNames() {
  return (
    <div class="planes names">
      {PLANES.map(({ name }) => (
        <span key={name}>{name}</span>
      ))}
    </div>
  );
}

function Agreement({ mirror, fold }: { mirror: Placement; fold: Placement }) {
  const differences = SQUARES.filter((square) => mirror.get(square) !== fold.get(square)).length;
  return (
    <span class={differences === 0 ? "verdict answer" : "verdict order"}>
      {differences === 0 ? "✓ mirror XOR fold = 0" : `≠ on ${differences} of 64 squares`}
    </span>
  );
}

export function Mirror({ subject: { player, boards, inFlight } }: { subject: Subject }) {
  if (!boards) return null;
  const { mirror, asked, problems } = boards;
  const audit = auditIn(player.sentSoFar());
  const fold = audit?.fold ?? boards.fold;
  const unanswered = audit ? SQUARES.length - audit.answers : 0;
  const found = problems?.map(sentence).join(" ") || "The last audit found the squares and the mirror in agreement.";
  return (
    <div class="scroll stack">
      <div class="row">
        {boards.audit && (
          <Button class="primary" onClick={boards.audit}>
            Ask all 64
          </Button>
        )}
        {mirror && !unanswered && <Agreement mirror={mirror} fold={fold} />}
        {unanswered > 0 && <span class="verdict call">Waiting for {unanswered} of 64 answers</span>}
      </div>
      {asked && (
        <output>
          {audit
            ? "The audit is under way."
            : "The audit is waiting for its turn, as the coordinator serves one call at a time."}
          {inFlight && " The game is paused, so deliver its messages in the Debugger, or resume it."}
        </output>
      )}
      {problems && !audit && <output class={problems.length > 0 ? "trouble" : "answer"}>{found}</output>}
      <PlaneNames />
      {mirror ? (
        <Quad title="The mirror" note="the coordinator's four 64-bit numbers" placement={mirror} />
      ) : (
        <p class="hint">The coordinator has no mirror until it has read the journal.</p>
      )}
      <Quad
        title="The fold"
        note={audit ? `${audit.answers} of 64 answers` : "of what the squares hold"}
        placement={fold}
      />
      <div class="fold">
        <MiniBoard placement={fold} label="The fold as a board" />
        <p class="muted">
          A piece is four bits, one in each of the four grids. Each square's answer is XORed in as it arrives, so the
          order makes no difference.
        </p>
      </div>
    </div>
  );
}
