// The 64 squares and their pieces, for the stage and for thumbnails.
import type { ComponentChildren } from "preact";
import { isDark, type Placement, pieceName, SQUARES } from "../chess/placement";
import { centerOf, translate } from "./geometry";
import { Piece } from "./Piece";

const DARK_SQUARES = SQUARES.filter(isDark)
  .map((square) => centerOf(square, false))
  .map(({ x, y }) => `M${x - 50} ${y - 50}h100v100h-100z`)
  .join("");

export function Checkers() {
  return (
    <g class="checkers">
      <rect width="800" height="800" />
      <path d={DARK_SQUARES} />
    </g>
  );
}

export function Pieces({
  placement,
  flipped = false,
  lifted,
}: {
  placement: Placement;
  flipped?: boolean;
  lifted?: string;
}) {
  return (
    <>
      {[...placement].map(([square, piece]) => (
        <g key={square} data-on={square} data-piece={pieceName(piece)} class={square === lifted ? "faint" : undefined}>
          <Piece piece={piece} at={centerOf(square, flipped)} />
        </g>
      ))}
    </>
  );
}

export type MarkKind = "last" | "selected" | "check" | "target" | "capture" | "blamed" | "inspected" | "down";

export interface Mark {
  square: string;
  kind: MarkKind;
  /** A few characters for the square's corner. */
  badge?: string;
}

/** Each kind has a shape of its own as well as a colour. */
export function Marks({ marks, flipped = false }: { marks: readonly Mark[]; flipped?: boolean }) {
  return (
    <>
      {marks.map(({ square, kind, badge }) => (
        <g
          key={kind + square}
          class={`mark ${kind}`}
          data-mark={square}
          transform={translate(centerOf(square, flipped))}
        >
          {kind === "target" && <circle r="14" />}
          {(kind === "capture" || kind === "check") && <circle r="44" />}
          {(kind === "last" || kind === "selected") && <rect x="-50" y="-50" width="100" height="100" />}
          {["blamed", "inspected", "down"].includes(kind) && <rect x="-46" y="-46" width="92" height="92" rx="10" />}
          {badge && (
            <g class="corner" transform="translate(-48 -48)">
              <rect width={14 + 12 * badge.length} height="26" rx="8" />
              <text x="7" y="19">
                {badge}
              </text>
            </g>
          )}
        </g>
      ))}
    </>
  );
}

export function MiniBoard({
  placement,
  label,
  children,
}: {
  placement: Placement;
  label: string;
  children?: ComponentChildren;
}) {
  return (
    <svg class="mini-board" viewBox="0 0 800 800" role="img" aria-label={label}>
      <Checkers />
      {children}
      <Pieces placement={placement} />
    </svg>
  );
}
