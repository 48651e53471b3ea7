// The link that carries a teacher's scene.

const TEXT_LIMITS = { title: 100, question: 1000 };
const START = ["scene", "fen", "chess960", "lab", "move", "faults", "allow", "break"];

export const sceneLink = (params: URLSearchParams) => `#/scene?${params}`;

/**
 * Reads a link that may have been typed by hand. A program writes a space as "+", and leaves none at the end of a text.
 * So in a title or a question that has real spaces, or ends with "+", each "+" is a plus sign.
 */
export function readTyped(fragment: string): URLSearchParams {
  const query = fragment.split("?").slice(1).join("?");
  const isTyped = (pair: string) => /^(title|question)=/.test(pair) && /%20| |\+$/.test(pair);
  const pairs = query.split("&").map((pair) => (isTyped(pair) ? pair.replaceAll("+", "%2B") : pair));
  return new URLSearchParams(pairs.join("&"));
}

const only = (params: URLSearchParams, names: readonly string[]) =>
  [...params].filter(([name]) => names.includes(name));

/** The parameters that the teacher gave, without the learner's place. */
export const taskOf = (params: URLSearchParams) =>
  new URLSearchParams(only(params, [...Object.keys(TEXT_LIMITS), ...START]));

/** The texts stay in the page. An empty FEN is the start position. */
export function startOfScene(params: URLSearchParams): string {
  // The "+" of a typed move that gives check has become a space.
  const start = new URLSearchParams(only(params, START).map(([name, value]) => [name, value.trim()]));
  if (!start.has("scene") && !start.has("fen")) start.set("fen", "");
  return String(start);
}

/** Why the texts cannot be shown, if they cannot. */
export function textProblem(params: URLSearchParams): string | undefined {
  for (const [name, limit] of Object.entries(TEXT_LIMITS)) {
    const length = [...(params.get(name) ?? "")].length;
    if (length > limit) {
      return `The ${name} has ${length.toLocaleString("en")} characters. It may have at most ${limit.toLocaleString("en")}.`;
    }
  }
  return undefined;
}
