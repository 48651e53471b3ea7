// The pieces, drawn for this project in a box of 100 by 100.
import { colorOf, pieceName } from "../chess/placement";
import { Color } from "../gen/boardd/v1/game_pb";
import type { Point } from "./geometry";

const ball = (x: number, y: number, r: number) =>
  `M${x - r} ${y}a${r} ${r} 0 1 0 ${2 * r} 0a${r} ${r} 0 1 0 ${-2 * r} 0z`;
const bar = (y: number, width: number) =>
  `M${50 - width / 2} ${y}h${width}a3.5 3.5 0 0 1 0 7h${-width}a3.5 3.5 0 0 1 0-7z`;
const foot = (width: number) => `M${50 - width / 2} 87v-5a7 7 0 0 1 7-7h${width - 14}a7 7 0 0 1 7 7v5z`;

/** The parts are filled from back to front, and the detail is a line over them. */
const SHAPES: Record<string, { parts: string[]; detail?: string }> = {
  p: { parts: ["M36 76c5-7 8-14 8-24h12c0 10 3 17 8 24z", ball(50, 35, 12), bar(46, 21), foot(44)] },
  r: {
    parts: ["M33 76l3-36h28l3 36z", "M28 18h10v8h7v-8h10v8h7v-8h10v15l-7 8H35l-7-8z", foot(54)],
    detail: "M38 41h24",
  },
  n: {
    parts: [
      "M31 76c0-13 13-18 16-30-4 3-8 5-13 5l-5 6c-4 2-12-3-11-9l12-19c2-4 5-6 9-7l2-10 8 8c20 2 28 23 23 56z",
      foot(54),
    ],
    detail: "M37 33l1.5-1.5M55 29c8 6 11 20 9 37",
  },
  b: {
    parts: [
      "M36 76c4-4 6-8 6-14h16c0 6 2 10 6 14z",
      "M50 19c11 9 17 17 17 26 0 6-4 11-8 14H41c-4-3-8-8-8-14 0-9 6-17 17-26z",
      ball(50, 15, 4.5),
      bar(58, 24),
      foot(52),
    ],
    detail: "M56 34l-8 12",
  },
  q: {
    parts: [
      "M31 76L17 34l17 18-1-29 11 25 6-31 6 31 11-25-1 29 17-18-14 42z",
      ball(17, 32, 4.5) + ball(33, 21, 4.5) + ball(50, 15, 4.5) + ball(67, 21, 4.5) + ball(83, 32, 4.5),
      foot(54),
    ],
    detail: "M36 67q14-5 28 0",
  },
  k: {
    parts: [
      "M47 8h6v7h7v6h-7v13h-6V21h-7v-6h7z",
      "M50 29c6 0 9 5 9 10l-9 16-9-16c0-5 3-10 9-10z",
      "M32 76c-2-9-14-14-14-26 0-8 6-13 14-13s14 5 18 13c4-8 10-13 18-13s14 5 14 13c0 12-12 17-14 26z",
      foot(54),
    ],
    detail: "M50 53v8M37 68q13-5 26 0",
  },
};

/** A piece inside an SVG, centred on a point. */
export function Piece({ piece, at, size = 100 }: { piece: string; at: Point; size?: number }) {
  const shape = SHAPES[piece.toLowerCase()];
  return (
    <g
      class={colorOf(piece) === Color.WHITE ? "piece white" : "piece black"}
      transform={`translate(${at.x - size / 2} ${at.y - size / 2}) scale(${size / 100})`}
    >
      {shape?.parts.map((part) => (
        <path key={part} d={part} />
      ))}
      {shape?.detail && <path class="detail" d={shape.detail} />}
    </g>
  );
}

/** A piece among text. */
export function PieceIcon({ piece }: { piece: string }) {
  return (
    <svg class="piece-icon" viewBox="0 0 100 100" role="img" aria-label={pieceName(piece)}>
      {piece && <Piece piece={piece} at={{ x: 50, y: 50 }} />}
    </svg>
  );
}
