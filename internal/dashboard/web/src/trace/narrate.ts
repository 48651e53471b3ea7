// Says what a message means, for a viewer who has never seen an actor.
import { isSquare, pieceName, pieceOf } from "../chess/placement";
import type { Message } from "../gen/boardd/v1/trace_pb";
import { detourOf, mishapOf, takesEffect } from "./fates";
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

/** What a run shows of an actor that fails. */
const FAILURES = ["panic", "crash", "abandon", WAITS_FOR];

export function familyOf({ name, detail = "", fate, ignored }: Partial<Message> & { name: string }): Family {
  if (fate || ignored || FAILURES.includes(name) || errorOf({ name, detail })) return "trouble";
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

/** Why a call was refused, if this is its answer. */
export const errorOf = ({ name, detail }: Pick<Message, "name" | "detail">) =>
  name === "answer" && detail !== "ok" && detail ? detail : undefined;

/** An answer of the journal that reports an error has a detail that begins so. */
const FAILED = "failed: ";

const named = (actor: string, chess: boolean) => (chess && !isSquare(actor) ? `the ${actor}` : actor);

/** What a message of chess does when it arrives, or undefined for a name that is not the game's. */
function meaning(message: Message): string | undefined {
  const { sender, receiver, name, detail } = message;
  const from = isSquare(sender) ? sender : `The ${sender}`;
  const target = detail.slice(0, 2);
  const piece = pieceOf(message) ? `a ${pieceName(pieceOf(message))}` : "nothing";
  if (detail.startsWith(FAILED)) return `The journal reports an error: ${detail.slice(FAILED.length)}.`;
  switch (name) {
    case "call":
      return "The coordinator gets a call from the client. It works on one call at a time.";
    case "answer":
      return errorOf(message) ? `The client is told: ${detail}.` : "The client gets its answer.";
    case "testmove":
      return `${from} asks ${receiver} whether its piece can move to ${target}.`;
    case "testcapture":
      return `${from} asks ${receiver} whether its piece can capture on ${target}.`;
    case "yes":
      return `${from} says yes. It knows only its own piece, and cannot see the other squares.`;
    case "no":
      return pieceOf(message) ? `${from} says no: ${piece} does not move like that.` : `${from} says no: it is blank.`;
    case "moveto":
      return detail.includes("lift")
        ? `${receiver} is told to lift its piece. In castling, both pieces are lifted before they are put down.`
        : `${from} orders ${receiver} to move its piece to ${target}.`;
    case "what_am_i":
      return `${from} asks ${receiver} what stands on it.`;
    case "i_am":
      return `${from} answers that it holds ${piece}.`;
    case "replace":
      return detail.endsWith("seat")
        ? `${from} syncs ${receiver} with the committed board: it must hold ${piece}.`
        : `${from} tells ${receiver} to hold ${piece}${pieceOf(message) && isSquare(sender) ? ", and sends the piece's history too" : ""}.`;
    case "changed":
      return `${from} reports that it now holds ${piece}.`;
    case "done":
      return `${receiver} is told to stop. The supervisor will start a fresh one.`;
    case "append":
      return "The journal is asked to store the change. This is the commit point.";
    case "appended":
      return "It is stored. Now the coordinator updates its mirror and tells any watchers.";
    case "open":
      return "The coordinator opens the journal. That raises the game's epoch, so no older coordinator can write.";
    case "read":
      return "The coordinator asks the journal for the game's changes.";
    case "opened":
    case "entries":
      return "The coordinator reads the game back from the journal.";
    case "started":
      return `The supervisor has started ${detail}.`;
    case "abandon":
      return `The supervisor gives up on ${named(receiver, true)}, which has hung.`;
    case "deadline":
      return "The deadline for an answer has passed. The coordinator gives up this attempt.";
    case "fault":
      return `A fault strikes ${named(receiver, true)}${detail && `: it ${detail.replace(" its receiver", "")}`}.`;
    case "unknown":
      return `${receiver} is sent a message that it does not know.`;
    default:
      return undefined;
  }
}

/** A run tells what happens to an actor itself as a message from it to itself. */
function event({ sender, receiver, name, detail }: Message, chess: boolean): string | undefined {
  if (sender !== receiver) return undefined;
  const actor = named(receiver, chess);
  if (name === "panic") return `This crashes ${actor}: ${detail}.`;
  if (name === "crash" && detail) return `A fault crashes ${actor}.`;
  if (name === "timer") return `Time passes, and a timer of ${actor} fires${detail === "fires" ? "" : ` ${detail}`}.`;
  return undefined;
}

/** The lists of messages have the rest. */
const MAX_DETAIL = 90;

/** All that can be said of a message whose name means nothing to the page. */
function plainly({ sender, receiver, detail }: Message): string {
  const way = sender === receiver ? `at ${receiver}` : `from ${sender} to ${receiver}`;
  const content = detail.length > MAX_DETAIL ? `${detail.slice(0, MAX_DETAIL)}…` : detail;
  return `${way}${content && `: ${content}`}.`;
}

/** The caption shows the message's name before this. Only in chess does the page know what a message means. */
export function narrate(beat: Beat, chess = true): string {
  const { message, burst, start, end } = beat;
  if (!takesEffect(message)) {
    const mishap = mishapOf(message, named(message.receiver, chess));
    return mishap
      ? `This message from ${named(message.sender, chess)} ${mishap}.`
      : `${plainly(message)} Its fate: ${message.fate}.`;
  }
  if (!chess) return (event(message, chess) ?? plainly(message)) + detourOf(message);
  if (beat.again) return "The server gives the coordinator the same call again. The client sent it only once.";
  if (!burst) return (event(message, chess) ?? meaning(message) ?? plainly(message)) + detourOf(message);
  return ["what_am_i", "i_am"].includes(message.name)
    ? `The coordinator asks the squares what they hold, and they answer: ${end - start} messages.`
    : `The coordinator syncs the squares with the committed board: ${end - start} messages.`;
}

/** The beats on which a caption comes to rest: the last, and what led to it if that only says that a call has worked. */
export function outcomeOf(beats: readonly Beat[]): readonly Beat[] {
  const last = beats.at(-1)?.message;
  return beats.slice(last?.name === "answer" && !errorOf(last) ? -2 : -1);
}

/** A beat as one arrow. A burst goes to "squares". */
export function arrowOf(beat: Beat): Message {
  const { message, burst, start, end } = beat;
  if (beat.again) return { ...message, sender: "supervisor", detail: "the same, handed over again" };
  if (!burst) return message;
  return { ...message, sender: "coordinator", receiver: "squares", detail: `and answers, ${end - start} in all` };
}

/** What became of a message, in a word or two. */
export const fateOf = ({ fate, ignored }: Message) => [fate, ignored && "ignored"].filter(Boolean).join(", ");
