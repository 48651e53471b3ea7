// Says what a message means, for a viewer who has never seen an actor.
import { isSquare, pieceName, pieceOf } from "../chess/placement";
import type { Message } from "../gen/boardd/v1/trace_pb";
import type { Beat } from "./recording";

export type Family = "call" | "question" | "answer" | "order" | "storage" | "trouble";

const FAMILIES: Record<Family, string[]> = {
  question: ["testmove", "testcapture", "what_am_i"],
  answer: ["yes", "i_am", "changed"],
  order: ["moveto", "replace", "done"],
  storage: ["append", "appended", "open", "opened", "read", "entries"],
  trouble: ["no", "started", "deadline", "fault", "unknown"],
  call: ["call", "answer"],
};

export const MESSAGE_NAMES = Object.values(FAMILIES).flat();

/** The name of an arrow that is no message: it points from a blocked actor to the one that it waits for. */
export const WAITS_FOR = "waits for";

const TONES: Family[] = ["question", "answer", "order", "storage"];

export function familyOf({ name, fate }: Pick<Message, "name" | "fate">): Family {
  if (fate || name === WAITS_FOR) return "trouble";
  if (name === "seat" || name === "claim") return "order"; // in tic-tac-toe
  const known = (Object.keys(FAMILIES) as Family[]).find((family) => FAMILIES[family].includes(name));
  // Another program's names mean nothing here, but each keeps one colour.
  return known ?? TONES[[...name].reduce((sum, letter) => sum + letter.charCodeAt(0), 0) % TONES.length] ?? "call";
}

/** Replies are drawn dashed, so that colour is not the only sign. */
export const isReply = ({ name }: Message) =>
  ["yes", "no", "i_am", "changed", "appended", "opened", "entries", "answer"].includes(name);

export const capital = (text: string) => text.charAt(0).toUpperCase() + text.slice(1);

/** The server names a bad field as the API spells it: "time_control.base: …". */
const fieldInWords = (text: string) =>
  text.replace(/^[a-z0-9_.]+(?=: )/, (field) => (field === "fen" ? "FEN" : field.replace(/[_.]/g, " ")));

/** How to send a token is the page's business. */
const withoutHeader = (text: string) => text.replace(/, sent as "authorization: Bearer TOKEN"$/, "");

/** A sentence from the server, which may begin with a square's name. */
export const sentence = (text: string) =>
  (/^[a-h][1-8]\b/.test(text) ? text : capital(fieldInWords(withoutHeader(text)))).replace(/\.?$/, ".");

function meaning(message: Message): string {
  const { sender, receiver, name, detail } = message;
  const from = isSquare(sender) ? sender : `The ${sender}`;
  const target = detail.slice(0, 2);
  const piece = pieceOf(message) ? `a ${pieceName(pieceOf(message))}` : "nothing";
  switch (name) {
    case "call":
      return "A call comes in. The coordinator serves one at a time.";
    case "answer":
      return detail && detail !== "ok" ? `The caller is told: ${detail}.` : "The caller gets its answer.";
    case "testmove":
      return `${from} asks ${receiver} whether its piece can move to ${target}.`;
    case "testcapture":
      return `${from} asks ${receiver} whether its piece can capture on ${target}.`;
    case "yes":
      return `${from} says yes. It knows only its own piece: blockers and pins are for the coordinator.`;
    case "no":
      return pieceOf(message) ? `${from} says no: ${piece} does not move like that.` : `${from} says no: it is blank.`;
    case "moveto":
      return detail.includes("lift")
        ? `${receiver} is told to lift its piece. Castling lifts both before it places either.`
        : `${from} orders ${receiver} to move its piece to ${target}.`;
    case "what_am_i":
      return `${from} asks ${receiver} what stands on it.`;
    case "i_am":
      return `${from} answers that it holds ${piece}.`;
    case "replace":
      return detail.endsWith("seat")
        ? `${from} syncs ${receiver} with the committed board: it is to hold ${piece}.`
        : `${from} tells ${receiver} to hold ${piece}${pieceOf(message) && isSquare(sender) ? ", and hands over its history" : ""}.`;
    case "changed":
      return `${from} reports that it now holds ${piece}.`;
    case "done":
      return `${receiver} is told to stop. The supervisor will start a fresh one.`;
    case "append":
      return "The reports add up, so the change goes to the journal. This is the commit point.";
    case "appended":
      return "It is stored. Only now does the mirror change, and do watchers hear.";
    case "open":
    case "opened":
      return "A new coordinator raises the game's epoch, which fences off any older one.";
    case "read":
    case "entries":
      return "The coordinator reads the game back from the journal.";
    case "started":
      return `The supervisor has started ${detail}.`;
    case "deadline":
      return "An answer is overdue. The coordinator rolls back and tries again.";
    case "fault":
      return `A fault strikes ${receiver}${detail && `: it ${detail}`}.`;
    default:
      return `${receiver} is sent a message that it does not know.`;
  }
}

/** An operation begins with its call, so a later one is the same again. */
const isHandedAgain = ({ message, start }: Beat) => message.name === "call" && start > 0;

export function narrate(beat: Beat): string {
  const { message, burst, start, end } = beat;
  if (isHandedAgain(beat)) return "The server hands the coordinator the same call again. The client has not retried.";
  if (!burst) return meaning(message) + (message.fate ? ` Fault: ${message.fate}.` : "");
  return message.name === "what_am_i"
    ? `The coordinator asks every square what it holds: ${end - start} messages.`
    : `The coordinator gives the squares their pieces, and each confirms: ${end - start} messages.`;
}

/** A beat as one arrow. A burst goes to "squares". */
export function arrowOf(beat: Beat): Message {
  const { message, burst, start, end } = beat;
  if (isHandedAgain(beat)) return { ...message, sender: "supervisor", detail: "the same, handed over again" };
  if (!burst) return message;
  return { ...message, sender: "coordinator", receiver: "squares", detail: `and answers, ${end - start} in all` };
}
