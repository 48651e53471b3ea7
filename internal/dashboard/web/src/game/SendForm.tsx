// Sends a square one raw message, and shows its answer.
import { useSignal } from "@preact/signals";
import { failureOf } from "../api/errors";
import { colorOf, kindOf, pieceName, pieceOf } from "../chess/placement";
import { Color, Kind } from "../gen/boardd/v1/game_pb";
import type { Session } from "../state/session";
import { sentence } from "../trace/narrate";
import { Checkbox, Form, Input, Select } from "../ui/fields";
import { allowedIn } from "./allowed";

const QUESTIONS = ["what_am_i", "testmove", "testcapture"];
const AIMED = ["testmove", "testcapture", "moveto"];
const LAB_ONLY = ["replace", "done", "unknown"];
const pieceOptions = (letters: string) => [...letters].map((piece): [string, string] => [piece, pieceName(piece)]);

interface Letter {
  name: string;
  square: string;
  toSquare: string;
  piece: string;
  castle: boolean;
}

export function replaceWith(square: string, piece: string) {
  return { square, kind: kindOf(piece), color: piece ? colorOf(piece) : Color.UNSPECIFIED };
}

function send(session: Session, { name, square, toSquare, piece, castle }: Letter): Promise<string> {
  const { squares } = session.api;
  return session.call(async (ids, options) => {
    const aimed = { ...ids, fromSquare: square, toSquare, castle };
    switch (name) {
      case "what_am_i":
        return `i_am ${pieceName(pieceOf(await squares.whatAmI({ ...ids, square }, options)))}`;
      case "testmove":
      case "testcapture": {
        const { yes, traversed, objection } = await (name === "testmove" ? squares.testMove : squares.testCapture)(
          aimed,
          options,
        );
        const passing = traversed.length > 0 ? `, passing ${traversed.join(" ")}` : "";
        return `${yes ? "yes" : "no"}${passing}${objection ? `. The coordinator would say no: ${objection.message}.` : ""}`;
      }
      case "moveto":
        await squares.moveTo({ ...aimed, promotion: piece ? kindOf(piece) : Kind.UNSPECIFIED }, options);
        return `It has moved to ${toSquare}.`;
      case "replace":
        await squares.replace({ ...ids, ...replaceWith(square, piece) }, options);
        return `changed to ${pieceName(piece)}`;
      case "done":
        await squares.done({ ...ids, square }, options);
        return "It stopped, and the supervisor started a fresh one.";
      default:
        await squares.sendUnknown({ ...ids, square, name: "dance" }, options);
        return "";
    }
  });
}

export function SendForm({ session, square }: { session: Session; square: string }) {
  const name = useSignal("what_am_i");
  const target = useSignal("");
  const piece = useSignal("");
  const promotion = useSignal("");
  const castle = useSignal(false);
  const answer = useSignal("");
  const game = session.game.value;
  const moves = game && allowedIn(session, game).move;
  const names = [...QUESTIONS, ...(moves ? ["moveto"] : []), ...(moves && game.lab ? LAB_ONLY : [])];
  if (!names.includes(name.value)) name.value = "what_am_i";
  const aimed = AIMED.includes(name.value);
  const submit = async () => {
    answer.value = "Waiting for the answer…";
    const letter = {
      name: name.value,
      square,
      toSquare: target.value.toLowerCase(),
      piece: aimed ? promotion.value : piece.value,
      castle: castle.value,
    };
    answer.value = await send(session, letter).catch((error) => sentence(failureOf(error).message));
  };
  return (
    <>
      <h3>Send {square} a message</h3>
      <Form onSubmit={submit}>
        <Select label="Message" value={name} options={names} />
        {aimed && <Input label="To" value={target} placeholder="e4" pattern="[a-hA-H][1-8]" required />}
        {name.value === "moveto" && (
          <Select
            label="Promote to"
            value={promotion}
            options={[
              ["", "nothing"],
              ["q", "queen"],
              ["r", "rook"],
              ["b", "bishop"],
              ["n", "knight"],
            ]}
          />
        )}
        {name.value === "replace" && (
          <Select label="Piece" value={piece} options={[["", "blank"], ...pieceOptions("KQRBNPkqrbnp")]} />
        )}
        {aimed && <Checkbox label="Castling" value={castle} />}
        <button type="submit" class="primary">
          Send
        </button>
      </Form>
      {answer.value && <output>{answer.value}</output>}
    </>
  );
}
