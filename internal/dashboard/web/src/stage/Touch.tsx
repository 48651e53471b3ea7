// A grid of buttons over the board. It turns drags, clicks and keys into squares, and knows no chess.
import { useSignal } from "@preact/signals";
import { useRef } from "preact/hooks";
import { type Placement, pieceName, SQUARES } from "../chess/placement";
import { OFFSTAGE } from "./geometry";
import { PieceIcon } from "./Piece";

const DRAG_THRESHOLD_PX = 6;
const ARROWS: Record<string, number> = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -8, ArrowDown: 8 };

interface Props {
  placement: Placement;
  flipped: boolean;
  /** Those above the board that can be inspected. */
  offstage: readonly string[];
  onPress(): void;
  onChoose(square: string): void;
  onLift(square: string | undefined): void;
  /** Whether a piece follows the pointer. */
  movable: boolean;
  /** The end of any drag from one square to another, even from one that shows no piece. */
  onDrop(from: string, to: string): void;
  onInspect(actor: string): void;
}

export function Touch({ placement, flipped, offstage, movable, onPress, onChoose, onLift, onDrop, onInspect }: Props) {
  const squares = flipped ? SQUARES.toReversed() : SQUARES;
  const grid = useRef<HTMLDivElement>(null);
  const press = useRef<{ square: string; x: number; y: number } | undefined>(undefined);
  const dragged = useRef(false);
  const drag = useSignal<{ piece: string; x: number; y: number } | undefined>(undefined);
  const focused = useSignal("e2");

  /** In squares from the top left corner. */
  const locate = (event: PointerEvent) => {
    const box = grid.current?.getBoundingClientRect() ?? new DOMRect();
    return { x: (8 * (event.clientX - box.left)) / box.width, y: (8 * (event.clientY - box.top)) / box.height };
  };

  const squareUnder = (event: PointerEvent) => {
    const { x, y } = locate(event);
    return x >= 0 && x < 8 ? squares[8 * Math.floor(y) + Math.floor(x)] : undefined;
  };

  const down = (event: PointerEvent, square: string) => {
    if (event.button !== 0) return;
    onPress();
    dragged.current = false;
    press.current = { square, x: event.clientX, y: event.clientY };
    (event.currentTarget as Element).setPointerCapture(event.pointerId);
  };

  const move = (event: PointerEvent) => {
    const from = press.current;
    if (!from) return;
    // A pointer that has left its square is dragging, even if it comes back. The click that follows is no choice.
    dragged.current ||= squareUnder(event) !== from.square;
    const piece = placement.get(from.square);
    if (!piece || !movable) return;
    if (!drag.value && Math.hypot(event.clientX - from.x, event.clientY - from.y) < DRAG_THRESHOLD_PX) return;
    if (!drag.value) onLift(from.square);
    drag.value = { piece, ...locate(event) };
  };

  const up = (event: PointerEvent) => {
    const from = press.current?.square;
    press.current = undefined;
    if (!from) return;
    drag.value = undefined;
    onLift(undefined);
    const to = squareUnder(event);
    dragged.current ||= to !== from;
    if (to && to !== from && event.type === "pointerup") onDrop(from, to);
  };

  const key = (event: KeyboardEvent, square: string) => {
    dragged.current = false;
    if (event.key === "Enter" || event.key === " ") onPress();
    if (event.key === "i") onInspect(square);
    const by = ARROWS[event.key];
    if (!by) return;
    event.preventDefault();
    grid.current?.querySelectorAll("button")[squares.indexOf(square) + by]?.focus();
  };

  return (
    <>
      {offstage.map((actor) => (
        <button
          key={actor}
          type="button"
          class="touch-node"
          style={{ "--place": String(OFFSTAGE.indexOf(actor)) }}
          aria-label={`Inspect the ${actor}`}
          onClick={() => onInspect(actor)}
        />
      ))}
      <div class={movable ? "touch movable" : "touch"} ref={grid}>
        {squares.map((square) => (
          <button
            key={square}
            type="button"
            data-square={square}
            class={movable && placement.has(square) ? "occupied" : undefined}
            aria-label={`${square}, ${pieceName(placement.get(square))}`}
            tabIndex={square === focused.value ? 0 : -1}
            onFocus={() => {
              focused.value = square;
            }}
            onPointerDown={(event) => down(event, square)}
            onPointerMove={move}
            onPointerUp={up}
            onPointerCancel={up}
            onKeyDown={(event) => key(event, square)}
            onClick={() => dragged.current || onChoose(square)}
            onContextMenu={(event) => {
              event.preventDefault();
              onInspect(square);
            }}
          />
        ))}
        {drag.value && (
          <div class="dragged" style={{ left: `${drag.value.x * 12.5}%`, top: `${drag.value.y * 12.5}%` }}>
            <PieceIcon piece={drag.value.piece} />
          </div>
        )}
      </div>
    </>
  );
}
