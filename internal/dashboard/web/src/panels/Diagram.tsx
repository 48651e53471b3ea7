// Draws messages as a sequence diagram.
import type { Message } from "../gen/boardd/v1/trace_pb";
import { familyOf, fateOf, isReply } from "../trace/narrate";

const ORDER = ["outside", "client", "supervisor", "coordinator", "referee", "", "journal"]; // the squares go in the gap
const SHORT: Record<string, string> = { coordinator: "coord.", supervisor: "sup." };
const place = (actor: string) => ORDER.indexOf(ORDER.includes(actor) ? actor : "");

interface Props {
  arrows: readonly Message[];
  stamps?: boolean;
  /** For the margin of each row. */
  numbers?: readonly string[];
  /** The row on show. */
  index?: number;
  /** Without it the rows are only a picture. */
  onPick?(index: number): void;
}

export function Arrows({ arrows, stamps, numbers, index = arrows.length, onPick }: Props) {
  const Row = (onPick ? "button" : "div") as "div";
  const actors = [...new Set(arrows.flatMap((message) => [message.sender, message.receiver]))];
  actors.sort((a, b) => place(a) - place(b));
  const percent = (actor: string) => (100 * (actors.indexOf(actor) + 0.5)) / actors.length;
  const letters = Math.max(0, ...actors.filter((actor) => !ORDER.includes(actor)).map(({ length }) => length));
  const column = Math.max(40, Math.min(120, 7 * letters + 10));
  return (
    <div class="sheet" style={{ minWidth: `${actors.length * column}px`, "--actors": String(actors.length) }}>
      <div class="heads">
        {actors.map((actor) => (
          <span key={actor} title={actor}>
            {(actors.length > 5 && SHORT[actor]) || actor}
          </span>
        ))}
      </div>
      {arrows.map((message, i) => {
        const [from, to] = [percent(message.sender), percent(message.receiver)];
        const [left, right] = [Math.min(from, to), Math.max(from, to)];
        // A label grows towards the side that has more room.
        const anchor =
          left + right <= 100
            ? { left: `${left}%`, maxWidth: `${98 - left}%` }
            : { right: `${100 - right}%`, maxWidth: `${right - 2}%` };
        return (
          <Row
            key={i}
            role={onPick ? undefined : "img"}
            class={`exchange ${familyOf(message)} ${i > index ? "future" : ""}`}
            aria-current={i === index}
            aria-label={`${message.sender} to ${message.receiver}: ${message.name} ${message.detail} ${fateOf(message)}`.trim()}
            title={`${message.name} ${message.detail} ${message.ignored}`.trim()}
            onClick={onPick && (() => onPick(i))}
          >
            {numbers?.[i] && <small class="number">{numbers[i]}</small>}
            <span class="text" style={anchor}>
              {stamps && message.stamp && <span class="stamp">{message.stamp} </span>}
              <b>
                {message.name}
                {fateOf(message) && ` [${fateOf(message)}]`}
              </b>{" "}
              {message.detail}
            </span>
            <span
              class={`arrow ${to < from ? "back" : ""} ${to === from ? "self" : ""} ${isReply(message) ? "reply" : ""}`}
              style={{ left: `${left}%`, width: `${right - left}%` }}
            />
          </Row>
        );
      })}
    </div>
  );
}
