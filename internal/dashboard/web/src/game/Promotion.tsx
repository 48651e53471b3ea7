// The choice of a piece for a pawn that has reached the last rank.
import { useEffect, useRef } from "preact/hooks";
import { pieceName } from "../chess/placement";
import { PieceIcon } from "../stage/Piece";
import { IconButton } from "../ui/Icon";

interface Props {
  /** The square that the pawn goes to. */
  square: string;
  onChoose(letter?: string): void;
}

export function Promotion({ square, onChoose }: Props) {
  const dialog = useRef<HTMLDivElement>(null);
  useEffect(() => {
    dialog.current?.querySelector("button")?.focus();
    return () => document.querySelector<HTMLElement>(`[data-square=${square}]`)?.focus({ preventScroll: true });
  }, []);
  return (
    <div
      ref={dialog}
      class="promotion card"
      role="dialog"
      aria-label="Promote to"
      onKeyDown={(event) => event.key === "Escape" && onChoose()}
    >
      {[...(square.endsWith("8") ? "QRBN" : "qrbn")].map((piece) => (
        <button key={piece} type="button" aria-label={pieceName(piece)} onClick={() => onChoose(piece.toLowerCase())}>
          <PieceIcon piece={piece} />
        </button>
      ))}
      <IconButton icon="close" label="Cancel" onClick={() => onChoose()} />
    </div>
  );
}
