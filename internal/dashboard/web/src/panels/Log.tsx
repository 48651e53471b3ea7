// Every remembered message, newest first, with filters.
import { SQUARES } from "../chess/placement";
import { MESSAGE_NAMES } from "../trace/narrate";
import type { Player } from "../trace/player";
import { operationLabel, type Recorded } from "../trace/recording";
import { Select } from "../ui/fields";
import { bindParam } from "../ui/hooks";
import { MessageLine } from "../ui/MessageLine";
import { Missed, operationOption } from "./Operations";

const MAX_ROWS = 150;

export const ANY: [string, string] = ["", "any"];
export const ACTORS = ["coordinator", ...SQUARES.toSorted()];

/** The latest messages that fit each filter that is set, under their operations. */
export function Messages({
  player,
  operations,
  actor = "",
  name = "",
  limit,
}: {
  player: Player;
  operations: readonly Recorded[];
  actor?: string;
  name?: string;
  limit: number;
}) {
  const rows = operations
    .flatMap((recorded) => recorded.messages.map((message, at) => ({ message, at, owner: recorded.operation })))
    .filter(
      ({ message }) =>
        (!name || message.name === name) && (!actor || message.sender === actor || message.receiver === actor),
    );
  const shown = rows.slice(-limit).reverse();
  const cursor = player.cursor.value;
  return (
    <ol class="log">
      {shown.map(({ message, at, owner }, i) => (
        <li key={`${owner.id}.${at}`}>
          {owner !== shown[i - 1]?.owner && <h4>{operationLabel(owner)}</h4>}
          <button
            type="button"
            aria-current={owner.id === cursor.operation && at === cursor.at}
            onClick={() => player.pick(owner.id, at)}
          >
            <MessageLine message={message} />
          </button>
        </li>
      ))}
      {rows.length === 0 && <li class="muted">No such messages.</li>}
      {rows.length > limit && <li class="muted">and {rows.length - limit} earlier</li>}
    </ol>
  );
}

export function Log({ player }: { player: Player }) {
  const [actor, name, operation] = [bindParam("from"), bindParam("message"), bindParam("in")];
  const { operations } = player.recording.value;
  const chosen = operations.filter((recorded) => !operation.value || String(recorded.operation.id) === operation.value);
  return (
    <>
      <div class="row">
        <Select label="Actor" value={actor} options={[ANY, "client", "journal", "supervisor", ...ACTORS]} />
        <Select label="Message" value={name} options={[ANY, ...MESSAGE_NAMES]} />
        <Select label="Operation" value={operation} options={[ANY, ...operations.map(operationOption).reverse()]} />
      </div>
      <Missed player={player} />
      <div class="scroll">
        <Messages player={player} operations={chosen} actor={actor.value} name={name.value} limit={MAX_ROWS} />
      </div>
    </>
  );
}
