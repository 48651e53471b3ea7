// What the panels show. A live game and a run each describe themselves in these terms, so the panels know neither.
import type { Placement } from "../chess/placement";
import type { Message } from "../gen/boardd/v1/trace_pb";
import type { Player } from "../trace/player";
import type { Recorded } from "../trace/recording";

/** Something that the viewer may do to a message, a timer or an actor. */
export interface Action {
  label: string;
  meaning?: string;
  look?: "primary" | "danger";
  disabled?: boolean;
  take(): void;
}

/** A message or a timer that waits for the viewer. */
export interface Waiting {
  message: Message;
  actions: readonly Action[];
}

export interface Check {
  name: string;
  result: string;
  detail?: string;
}

/** A part of an actor's state. No two parts of one whole have the same name. */
export interface Field {
  name: string;
  value?: string;
  fields?: readonly Field[];
}

/** The inside of a square. Pieces are FEN letters. */
export interface Square {
  synced?: boolean;
  piece?: string;
  history?: readonly { fromSquare: string; toSquare: string; captured?: string }[];
  moveReach?: readonly string[];
  captureReach?: readonly string[];
}

/** How an actor stands. */
export interface Inside {
  about?: string;
  facts: Record<string, string | number>;
  lastFailure?: string;
  square?: Square;
  fields?: readonly Field[];
  /** Its fields before the step on show. */
  fieldsBefore?: readonly Field[];
}

/** The coordinator's copy of a chess board, and the squares' own. */
export interface Boards {
  /** Unset while the coordinator has not read the journal. */
  mirror?: Placement;
  fold: Placement;
  /** Has the coordinator ask every square. Unset where no call may be added. */
  audit?(): void;
  /** Whether an audit has been asked for, and has not been answered. */
  asked?: boolean;
  /** What the last audit found wrong. Unset if there has been none. */
  problems?: readonly string[];
}

export interface Subject {
  /** It holds the trace, and the viewer's place in it. */
  player: Player;
  /** The operations that have led to the state on show. */
  past: readonly Recorded[];
  actors: readonly string[];
  /** The actor that the viewer has chosen, how it stands if that is known, and the ways to break it. */
  chosen: string;
  inside?: Inside;
  faults: readonly Action[];
  /** Unset while messages do not wait for the viewer. */
  inFlight?: readonly Waiting[];
  timers?: readonly Waiting[];
  checks: readonly Check[];
  boards?: Boards;
}
