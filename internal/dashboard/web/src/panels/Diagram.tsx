// One operation as a sequence diagram. Each row is a button that shows its message on the board.
import { arrowOf, familyOf, isReply } from "../trace/narrate";
import type { Player } from "../trace/player";
import { useFollowCurrent } from "../ui/hooks";

const ORDER = ["client", "supervisor", "coordinator", "", "journal"]; // the squares go in the gap
const SHORT: Record<string, string> = { coordinator: "coord.", supervisor: "sup." };
const place = (actor: string) => ORDER.indexOf(ORDER.includes(actor) ? actor : "");

export function Diagram({ player }: { player: Player }) {
  const arrows = player.beats.value.map((beat) => ({ start: beat.start, message: arrowOf(beat) }));
  const actors = [...new Set(arrows.flatMap(({ message }) => [message.sender, message.receiver]))];
  actors.sort((a, b) => place(a) - place(b));
  const percent = (actor: string) => (100 * (actors.indexOf(actor) + 0.5)) / actors.length;
  const index = player.index.value;
  const list = useFollowCurrent<HTMLDivElement>(player.cursor.value);
  return (
    <div class="diagram scroll" ref={list}>
      <div class="sheet" style={{ minWidth: `${actors.length * 40}px`, "--actors": String(actors.length) }}>
        <div class="heads">
          {actors.map((actor) => (
            <span key={actor}>{(actors.length > 5 && SHORT[actor]) || actor}</span>
          ))}
        </div>
        {arrows.map(({ start, message }, i) => {
          const [from, to] = [percent(message.sender), percent(message.receiver)];
          const [left, right] = [Math.min(from, to), Math.max(from, to)];
          // A label grows towards the side that has more room.
          const anchor = left + right <= 100 ? { left: `${left}%` } : { right: `${100 - right}%` };
          return (
            <button
              key={start}
              type="button"
              class={`exchange ${familyOf(message)} ${i > index ? "future" : ""}`}
              aria-current={i === index}
              aria-label={`${message.sender} to ${message.receiver}: ${message.name} ${message.detail} ${message.fate}`.trim()}
              title={`${message.name} ${message.detail}`}
              onClick={() => player.seekBeat(i)}
            >
              <span class="text" style={anchor}>
                <b>
                  {message.name}
                  {message.fate && ` [${message.fate}]`}
                </b>{" "}
                {message.detail}
              </span>
              <span
                class={`arrow ${to < from ? "back" : ""} ${isReply(message) ? "reply" : ""}`}
                style={{ left: `${left}%`, width: `${right - left}%` }}
              />
            </button>
          );
        })}
      </div>
    </div>
  );
}
