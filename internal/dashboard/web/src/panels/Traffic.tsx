// Who talks most, and what about.
import { SQUARES } from "../chess/placement";
import { familyOf } from "../trace/narrate";
import type { Player } from "../trace/player";
import { beatsOf } from "../trace/recording";

function tally(names: string[]): Map<string, number> {
  const counts = new Map<string, number>();
  for (const name of names) counts.set(name, (counts.get(name) ?? 0) + 1);
  return counts;
}

export function Traffic({ player }: { player: Player }) {
  const { operations } = player.recording.value;
  // A burst warms all 64 alike, and would hide the pattern.
  const messages = operations
    .flatMap((recorded) => beatsOf(recorded.messages))
    .filter(({ burst }) => !burst)
    .map(({ message }) => message);
  const byActor = tally(messages.flatMap(({ sender, receiver }) => [sender, receiver]));
  const byName = [...tally(messages.map(({ name }) => name))].sort((a, b) => b[1] - a[1]);
  const hottest = Math.max(1, ...SQUARES.map((square) => byActor.get(square) ?? 0));
  return (
    <div class="scroll stack">
      <p class="muted">
        Messages to and from each square in the last {operations.length} operations, without those that go to all 64.
        The coordinator took part in {byActor.get("coordinator") ?? 0}.
      </p>
      <div class="heat">
        {SQUARES.map((square) => {
          const count = byActor.get(square) ?? 0;
          return (
            <span key={square} style={{ "--heat": `${Math.round((100 * count) / hottest)}%` }}>
              <small>{square}</small>
              {count || ""}
            </span>
          );
        })}
      </div>
      <div class="bars">
        {byName.map(([name, count]) => (
          <div key={name} class={familyOf({ name })}>
            <code>{name}</code>
            <span>
              <i style={{ width: `${(100 * count) / (byName[0]?.[1] ?? 1)}%` }} />
            </span>
            {count}
          </div>
        ))}
      </div>
    </div>
  );
}
