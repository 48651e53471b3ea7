// Where the actors of a program stand when there is no chessboard to put them on.
import { bow, type Chart, loopAt, type Point, VIEW } from "../stage/geometry";

/** A box, by its centre. */
export interface Spot extends Point {
  width: number;
  height: number;
}

export interface Layout {
  height: number;
  spots: ReadonlyMap<string, Spot>;
}

const NODE = { width: 220, height: 108 };
const MIDDLE = VIEW.x + VIEW.width / 2;
const MAX_RING = 8;
const CELL = 190;

export const NOUGHTS = ["a1", "b1", "c1", "a2", "b2", "c2", "a3", "b3", "c3"];

export const parentOf = (name: string) => name.slice(0, Math.max(0, name.lastIndexOf("/")));
export const ownName = (name: string) => name.slice(name.lastIndexOf("/") + 1);

/** Each parent is followed by its children. */
function byFamily(names: readonly string[], parent = ""): string[] {
  const children = names.filter((name) => name && (names.includes(parentOf(name)) ? parentOf(name) : "") === parent);
  return children.flatMap((name) => [name, ...byFamily(names, name)]);
}

/** On a ring no arrow passes through a third actor. */
function ring(names: readonly string[]): Layout {
  const height = names.length <= 2 ? 420 : names.length <= 6 ? 760 : VIEW.height;
  const first = names.length === 2 ? Math.PI : -Math.PI / 2;
  const spots = names.map((name, i): [string, Spot] => {
    const angle = first + (2 * Math.PI * i) / names.length;
    return [name, { x: MIDDLE + 300 * Math.cos(angle), y: height / 2 + (height / 2 - 70) * Math.sin(angle), ...NODE }];
  });
  return { height, spots: new Map(spots) };
}

function rows(names: readonly string[], columns: number, height: number): [string, Spot][] {
  const [across, down] = [VIEW.width / columns, height / Math.ceil(names.length / columns)];
  const scale = Math.min(1, (0.92 * across) / NODE.width);
  return names.map((name, i) => [
    name,
    {
      x: VIEW.x + across * ((i % columns) + 0.5),
      y: down * (Math.floor(i / columns) + 0.5),
      width: NODE.width * scale,
      height: NODE.height * scale,
    },
  ]);
}

export function graphLayout(names: readonly string[]): Layout {
  const ordered = byFamily(names);
  if (ordered.length <= MAX_RING) return ring(ordered);
  return { height: VIEW.height, spots: new Map(rows(ordered, Math.ceil(Math.sqrt(names.length / 2)), VIEW.height)) };
}

/** The nine squares, with everyone else in a row above them. */
export function noughtsLayout(names: readonly string[]): Layout {
  const others = names.filter((name) => !NOUGHTS.includes(ownName(name)));
  const cells = NOUGHTS.map((square, i): [string, Spot] => [
    names.find((name) => ownName(name) === square) ?? square,
    { x: MIDDLE + (CELL + 14) * ((i % 3) - 1), y: 700 - (CELL + 14) * Math.floor(i / 3), width: CELL, height: CELL },
  ]);
  return { height: 800, spots: new Map([...rows(others, others.length, 116), ...cells]) };
}

/** Where the line from a box's centre to a point leaves the box. */
function edge(spot: Spot, towards: Point): Point {
  const [dx, dy] = [towards.x - spot.x, towards.y - spot.y];
  const part = Math.min(0.9, spot.width / 2 / Math.abs(dx), spot.height / 2 / Math.abs(dy));
  return { x: spot.x + dx * part, y: spot.y + dy * part };
}

export function chartOf({ height, spots }: Layout): Chart {
  const spotOf = (name: string) => spots.get(name) ?? { x: MIDDLE, y: height / 2, ...NODE };
  return {
    viewBox: `${VIEW.x} 0 ${VIEW.width} ${height}`,
    curve({ sender, receiver }) {
      const [from, to] = [spotOf(sender), spotOf(receiver)];
      const inwards = to.y > height / 2 ? -1 : 1;
      if (sender === receiver) return loopAt({ x: to.x, y: to.y + (inwards * to.height) / 2 }, inwards);
      const [, bend] = bow(from, to);
      return [edge(from, bend), bend, edge(to, bend)];
    },
    restAt: () => 0.55,
  };
}
