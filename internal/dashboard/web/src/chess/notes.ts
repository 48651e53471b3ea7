// The comments and variations of a game, from the server's own export.

export interface Note {
  /** The move that it follows, or "" before the first. */
  san: string;
  text: string;
}

const TOKEN = /\{[^}]*\}|;.*|[()]|[^\s{();]+/g;
const MOVE = /^([a-hKQRBNO]|--$|Z0$)/;
const GLYPHS = ["", "!", "?", "!!", "??", "!?", "?!"];

function wordsOf(token: string): string {
  if (token.startsWith("$")) return GLYPHS[Number(token.slice(1))] ?? "";
  return token.replace(/^[{;]|\}$|\[%[^\]]*\]/g, ""); // a clock or an arrow is for programs
}

/** Returns a note for the start, and one for each ply of the main line. Most have no text. */
export function notesOf(pgn: string): Note[] {
  let note: Note = { san: "", text: "" };
  const notes = [note];
  let depth = 0;
  for (const [token] of pgn.replace(/^(\[.*\n)*/, "").matchAll(TOKEN)) {
    if (token === "(") depth++;
    if (depth > 0 || /^[{;$]/.test(token)) note.text += ` ${wordsOf(token)}`;
    else if (MOVE.test(token)) {
      note = { san: token, text: "" };
      notes.push(note);
    }
    if (token === ")") depth--;
  }
  const tidy = (text: string) => text.replace(/\s+/g, " ").replaceAll("( ", "(").replaceAll(" )", ")").trim();
  return notes.map(({ san, text }) => ({ san, text: tidy(text) }));
}
