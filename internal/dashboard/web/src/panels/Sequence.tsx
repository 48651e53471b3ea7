// Operations as one sequence diagram. Each row is a button that shows its message on the board.
import { useMemo } from "preact/hooks";
import { arrowOf } from "../trace/narrate";
import type { Player } from "../trace/player";
import { beatsOf, type Recorded } from "../trace/recording";
import { useFollowCurrent } from "../ui/hooks";
import { Arrows } from "./Diagram";

interface Props {
  player: Player;
  /** The one on show, and any around it. */
  operations: readonly Recorded[];
  /** Whether each operation's first row has its number, as a run's steps do. */
  numbered?: boolean;
}

export function Sequence({ player, operations, numbered }: Props) {
  const rows = useMemo(
    () => operations.flatMap(({ operation, messages }) => beatsOf(messages).map((beat) => ({ operation, beat }))),
    [operations],
  );
  const cursor = player.cursor.value;
  const index = rows.findLastIndex(
    ({ operation: { id }, beat }) => id < cursor.operation || (id === cursor.operation && beat.start <= cursor.at),
  );
  const list = useFollowCurrent<HTMLDivElement>(rows[index]);
  const pick = (i: number) => rows[i] && player.pick(rows[i].operation.id, rows[i].beat.start);
  const numbers = rows.map(({ operation, beat }) => (numbered && beat.start === 0 ? operation.detail : ""));
  return (
    <div class="diagram scroll" ref={list}>
      <Arrows arrows={rows.map(({ beat }) => arrowOf(beat))} numbers={numbers} stamps index={index} onPick={pick} />
    </div>
  );
}
