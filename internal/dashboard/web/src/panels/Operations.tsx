// The choice of an operation, its diagram, and the ways to take it away.
import { toMermaid, traceToJson } from "../trace/files";
import type { Player } from "../trace/player";
import { operationLabel, type Recorded } from "../trace/recording";
import { Button, Select } from "../ui/fields";
import { download } from "../ui/files";
import { Sequence } from "./Sequence";

export function operationOption({ operation }: Recorded): [string, string] {
  return [String(operation.id), operationLabel(operation)];
}

export function Missed({ player }: { player: Player }) {
  const { missed } = player.recording.value;
  return missed > 0 ? (
    <p class="warning">{missed.toLocaleString()} messages were left out, so as not to slow the game.</p>
  ) : null;
}

function Picker({ player }: { player: Player }) {
  const chosen = {
    get value() {
      return String(player.current.value?.operation.id);
    },
    set value(id: string) {
      player.replay(BigInt(id), 0);
    },
  };
  return (
    <Select
      label="Operation"
      bare
      value={chosen}
      options={player.recording.value.operations.map(operationOption).reverse()}
    />
  );
}

export function Operations({ player, name }: { player: Player; name: string }) {
  const current = player.current.value;
  if (!current && player.mode.value !== "live") {
    return <p class="empty">The messages that led to this position are not remembered.</p>;
  }
  if (!current) {
    return (
      <div class="empty">
        <h3>Nothing has been said yet</h3>
        <p>The messages of a move are drawn here.</p>
      </div>
    );
  }
  return (
    <>
      <div class="row">
        <Picker player={player} />
        <Button
          title="Every operation here, as JSON"
          onClick={() => download(`${name}.trace.json`, traceToJson(player.recording.value))}
        >
          Save trace
        </Button>
        <Button
          title="This operation, as a Mermaid diagram"
          onClick={() => download(`${name}.mmd`, toMermaid(current))}
        >
          Mermaid
        </Button>
      </div>
      <Missed player={player} />
      <Sequence player={player} operations={[current]} />
      <p class="legend">
        <span class="question">question</span>
        <span class="answer">answer</span>
        <span class="order">order</span>
        <span class="storage">storage</span>
        <span class="trouble">trouble</span>
        <i>Replies are dashed.</i>
      </p>
    </>
  );
}
