// Lets the links of earlier releases replay.

/** A decision names its message, and earlier releases called tic-tac-toe's sync a seat. */
export function inPresentWords(start: string, decisions: readonly string[]): readonly string[] {
  const query = new URLSearchParams(start);
  if (query.get("scene") !== "noughts" && !query.has("tictactoe")) return decisions;
  return decisions.map((decision) => decision.replace(/ seat$/, " sync"));
}
