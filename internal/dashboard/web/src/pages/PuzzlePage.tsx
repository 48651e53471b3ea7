// The list of puzzles, or one of them.
export function PuzzlePage({ name }: { name: string }) {
  return <main>{name}</main>;
}
