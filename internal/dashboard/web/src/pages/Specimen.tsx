// The front page's picture: the messages of 1. e4, played over and over.
import { create } from "@bufbuild/protobuf";
import { useEffect, useMemo } from "preact/hooks";
import { OperationSchema } from "../gen/boardd/v1/debugger_pb";
import { Color, Kind } from "../gen/boardd/v1/game_pb";
import { MessageSchema } from "../gen/boardd/v1/trace_pb";
import { Caption } from "../stage/Caption";
import { calm } from "../state/preferences";
import { Player } from "../trace/player";
import { Recital } from "./TracePage";

const BEAT_MS = 1700;
const REPLACE = 6; // the message that a calm page stays on

const MESSAGES = [
  "client coordinator call",
  "coordinator e2 testmove e4",
  "e2 coordinator yes pawn",
  "coordinator e2 moveto e4",
  "e2 e4 what_am_i",
  "e4 e2 i_am",
  "e2 e4 replace pawn",
  "e2 coordinator changed",
  "e4 coordinator changed pawn",
  "coordinator journal append",
  "journal coordinator appended",
  "coordinator client answer",
].map((line) => {
  const [sender, receiver, name, detail] = line.split(" ");
  const piece = detail === "pawn" ? { kind: Kind.PAWN, color: Color.WHITE } : {};
  return create(MessageSchema, { sender, receiver, name, detail, ...piece });
});

export function Specimen() {
  const player = useMemo(() => new Player(() => BEAT_MS), []);
  const still = calm.value;
  useEffect(() => {
    const operation = create(OperationSchema, { placement: "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR" });
    player.load({ operations: [{ operation, messages: MESSAGES }], missed: 0 });
    if (still) return player.seekBeat(REPLACE);
    player.replay(operation.id, 1);
    const again = setInterval(() => player.beat.value || player.replay(), BEAT_MS);
    return () => {
      clearInterval(again);
      player.stop();
    };
  }, [still]);
  return (
    <div class="specimen">
      <Recital player={player} />
      <Caption player={player}>That was one move: 1. e4.</Caption>
    </div>
  );
}
