// The pieces that can be put on a lab board.
import { pieceName } from "../chess/placement";
import { PieceIcon } from "../stage/Piece";
import type { Session } from "../state/session";
import { modeOf, play } from "./mode";

export function Palette({ session }: { session: Session }) {
  const picked = modeOf(session) === "placing" ? session.tool.value?.piece : undefined;
  const choice = (piece: string) => (
    <button
      key={piece}
      type="button"
      aria-label={pieceName(piece)}
      aria-pressed={picked === piece}
      onClick={() => play(session, picked === piece ? undefined : { mode: "placing", piece })}
    >
      {piece ? <PieceIcon piece={piece} /> : "Blank a square"}
    </button>
  );
  return (
    <>
      <div class="palette">{[..."KQRBNPkqrbnp", ""].map(choice)}</div>
      <p class="muted">
        Pick a piece and click a square to send it <code>replace</code>. Drag one to send <code>moveto</code>: an order
        that it cannot obey crashes the square.
      </p>
    </>
  );
}
