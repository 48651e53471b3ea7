// Where the actors are on the stage, and the curves between them. A square is 100 units wide.
import { fileOf, isSquare, rankOf } from "../chess/placement";

export interface Point {
  x: number;
  y: number;
}

export const VIEW = { x: -24, y: -112, width: 832, height: 940 };
export const VIEW_BOX = `${VIEW.x} ${VIEW.y} ${VIEW.width} ${VIEW.height}`;

/** Those that are not squares stand in a row above the board. */
export const OFFSTAGE = ["client", "coordinator", "journal", "supervisor"];

export function centerOf(actor: string, flipped: boolean): Point {
  if (!isSquare(actor)) return { x: 88 + 208 * Math.max(0, OFFSTAGE.indexOf(actor)), y: -72 };
  const x = 100 * fileOf(actor) + 50;
  const y = 750 - 100 * rankOf(actor);
  return flipped ? { x: 800 - x, y: 800 - y } : { x, y };
}

export type Curve = readonly [from: Point, bend: Point, to: Point];

/** It bends to its own right, so that an answer does not cover its question. */
export function bow(from: Point, to: Point): Curve {
  const length = Math.hypot(to.x - from.x, to.y - from.y) || 1;
  const sway = (36 + length * 0.12) / length;
  const x = Math.min(800, Math.max(0, (from.x + to.x) / 2 - (to.y - from.y) * sway));
  return [from, { x, y: (from.y + to.y) / 2 + (to.x - from.x) * sway }, to];
}

/** From a point back to itself, downwards (1) or upwards (-1). */
export function loopAt({ x, y }: Point, way: number): Curve {
  return [
    { x: x - 30 * way, y },
    { x, y: y + 150 * way },
    { x: x + 30 * way, y },
  ];
}

type Route = { sender: string; receiver: string };

/** How messages cross a stage. */
export interface Chart {
  viewBox: string;
  curve(route: Route): Curve;
  /** How far along its curve a held message rests, given how many are held ahead of it. */
  restAt(route: Route, ahead: number): number;
}

export function boardChart(flipped: boolean): Chart {
  const port = (actor: string) => {
    const { x, y } = centerOf(actor, flipped);
    return { x, y: isSquare(actor) ? y : y + 30 };
  };
  return {
    viewBox: VIEW_BOX,
    curve({ sender, receiver }) {
      // One end may have no place here, such as the clock.
      const ends = [sender, receiver].filter((actor) => isSquare(actor) || OFFSTAGE.includes(actor));
      const [from, to] = [port(ends[0] ?? sender), port(ends.at(-1) ?? sender)];
      if (ends[0] === ends.at(-1)) return loopAt(to, to.y > 400 ? -1 : 1);
      if (from.y < 0 && to.y < 0) return [from, { x: (from.x + to.x) / 2, y: from.x < to.x ? 20 : 56 }, to];
      return bow(from, to);
    },
    // Held messages mostly share the coordinator as one end, so each rests at its own distance from it.
    restAt({ receiver }, ahead) {
      const distance = 0.78 - 0.11 * ahead;
      return receiver === "coordinator" ? 1 - distance : distance;
    },
  };
}

const mix = (a: Point, b: Point, t: number) => ({ x: a.x + (b.x - a.x) * t, y: a.y + (b.y - a.y) * t });

export const pointOn = ([from, bend, to]: Curve, t: number) => mix(mix(from, bend, t), mix(bend, to, t), t);

/** A label rides on its curve, or beside one so short that it would hide the two ends. */
export function labelOn(curve: Curve, t: number, halfWidth: number): Point {
  const [from, bend, to] = curve;
  const { x, y } = pointOn(curve, t);
  const length = Math.hypot(to.x - from.x, to.y - from.y) || 1;
  if (length <= 60) return { x: bend.x, y: (from.y + 2 * bend.y) / 3 }; // past the tip of a loop
  if (length > 230 || from.y < 0 || to.y < 0) return { x, y };
  return { x: x - ((to.y - from.y) / length) * (halfWidth + 6), y: Math.min(800, y + ((to.x - from.x) / length) * 40) };
}

export const pathOf = ([from, bend, to]: Curve) => `M${from.x} ${from.y}Q${bend.x} ${bend.y} ${to.x} ${to.y}`;

/** The direction in which a curve arrives, in degrees. */
export const headingOf = ([, bend, to]: Curve) => (Math.atan2(to.y - bend.y, to.x - bend.x) * 180) / Math.PI;

export const translate = ({ x, y }: Point) => `translate(${x} ${y})`;
