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
export function curveBetween(sender: string, receiver: string, flipped: boolean): Curve {
  const port = (actor: string) => {
    const { x, y } = centerOf(actor, flipped);
    return { x, y: isSquare(actor) ? y : y + 30 };
  };
  const [from, to] = [port(sender), port(receiver)];
  const middle = { x: (from.x + to.x) / 2, y: (from.y + to.y) / 2 };
  if (from.y < 0 && to.y < 0) return [from, { x: middle.x, y: from.x < to.x ? 20 : 56 }, to];
  const length = Math.hypot(to.x - from.x, to.y - from.y) || 1;
  const sway = (36 + length * 0.12) / length;
  const x = Math.min(800, Math.max(0, middle.x - (to.y - from.y) * sway));
  return [from, { x, y: middle.y + (to.x - from.x) * sway }, to];
}

const mix = (a: Point, b: Point, t: number) => ({ x: a.x + (b.x - a.x) * t, y: a.y + (b.y - a.y) * t });

export const pointOn = ([from, bend, to]: Curve, t: number) => mix(mix(from, bend, t), mix(bend, to, t), t);

/** A label rides on its curve, or beside one so short that it would hide the two ends. */
export function labelOn(curve: Curve, t: number, halfWidth: number): Point {
  const [from, , to] = curve;
  const { x, y } = pointOn(curve, t);
  const length = Math.hypot(to.x - from.x, to.y - from.y) || 1;
  if (length > 230 || from.y < 0 || to.y < 0) return { x, y };
  return { x: x - ((to.y - from.y) / length) * (halfWidth + 6), y: Math.min(800, y + ((to.x - from.x) / length) * 40) };
}

export const pathOf = ([from, bend, to]: Curve) => `M${from.x} ${from.y}Q${bend.x} ${bend.y} ${to.x} ${to.y}`;

/** The direction in which a curve arrives, in degrees. */
export const headingOf = ([, bend, to]: Curve) => (Math.atan2(to.y - bend.y, to.x - bend.x) * 180) / Math.PI;

export const translate = ({ x, y }: Point) => `translate(${x} ${y})`;
