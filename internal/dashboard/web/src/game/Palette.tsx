// The pieces that can be put on a lab board.
import { signal } from "@preact/signals";
import { pieceName } from "../chess/placement";
import { PieceIcon } from "../stage/Piece";

/** The piece that a click puts down: "" blanks the square, and with none a click moves as usual. */
export const brush = signal<string | undefined>(undefined);

export function Palette() {
  const choice = (piece: string) => (
    <button
      key={piece}
      type="button"
      aria-label={pieceName(piece)}
      aria-pressed={brush.value === piece}
      onClick={() => {
        brush.value = brush.value === piece ? undefined : piece;
      }}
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
