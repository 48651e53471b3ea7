// The ways that a run has gone, and the tree that they make.
import type { Recorded } from "../trace/recording";
import { brokenIn, operationsOf } from "./steps";
import type { Trace } from "./workbench";

export interface Branch extends Trace {
  /** The decisions that were asked for, which are all that a link needs. */
  asked: readonly string[];
  /** Those, and the ones that the server went on with. */
  decisions: readonly string[];
  /** Its steps, in the form of a trace. */
  operations: readonly Recorded[];
  /** The step at which the viewer left it, and the furthest that they have seen. */
  left: number;
  reached: number;
}

export function branchOf(trace: Trace, asked: readonly string[]): Branch {
  const decisions = trace.steps.slice(1).map(({ decision }) => decision);
  return { ...trace, asked, decisions, operations: operationsOf(trace.steps), left: 0, reached: 0 };
}

/** The first step that breaks a check. Only what the viewer has reached is told, or a prediction would be given away. */
export function breakOf({ steps }: Branch, reached: number): number | undefined {
  const at = steps.findIndex((step) => brokenIn(step).length > 0);
  return at >= 0 && at <= reached ? at : undefined;
}

/** How many decisions two lists begin with in common. */
export function shared(a: readonly string[], b: readonly string[]): number {
  const differs = a.findIndex((decision, i) => decision !== b[i]);
  return differs < 0 ? a.length : differs;
}

export interface Limb {
  branch: Branch;
  /** The last step that it shares with its parent. */
  fork: number;
  /** How many rows up its parent is, or 0 for the first branch. */
  rise: number;
}

/** One row for each branch, under its parent. Later forks come first, so that no lines cross. */
export function treeOf(branches: readonly Branch[]): Limb[] {
  const joints = branches.map((branch, i) => {
    const forks = branches.slice(0, i).map((older) => shared(older.decisions, branch.decisions));
    const fork = Math.max(0, ...forks);
    return { branch, fork, parent: branches[forks.indexOf(fork)] };
  });
  const rows: Limb[] = [];
  const addChildren = (of: Branch | undefined, row: number) => {
    for (const { branch, fork } of joints.filter(({ parent }) => parent === of).sort((a, b) => b.fork - a.fork)) {
      rows.push({ branch, fork, rise: rows.length - row });
      addChildren(branch, rows.length - 1);
    }
  };
  addChildren(undefined, 0);
  return rows;
}
