// The messages in the air. This layer is an SVG of its own, so that a frame does not repaint the board.
import { isSquare, pieceOf } from "../chess/placement";
import type { Message } from "../gen/boardd/v1/trace_pb";
import { familyOf, fateOf, isReply } from "../trace/narrate";
import type { Player } from "../trace/player";
import type { Beat } from "../trace/recording";
import { type Chart, headingOf, labelOn, type Point, pathOf, pointOn, translate } from "./geometry";
import { Piece } from "./Piece";

const TRAIL = 6; // earlier messages that stay faintly visible
const MAX_HELD = 6;
const BURST_WINDOW = 20; // messages of a burst in the air at once
const MAX_LETTERS = 22;
const LETTER_WIDTH = 14.5;

interface Props {
  message: Message;
  chart: Chart;
}

function Arc({ message, chart, look }: Props & { look: string }) {
  const curve = chart.curve(message);
  return (
    <g class={`arc ${look} ${familyOf(message)}`}>
      <path class="halo" d={pathOf(curve)} />
      <path class={isReply(message) ? "line reply" : "line"} d={pathOf(curve)} />
      <circle transform={translate(curve[0])} r="7" />
      <path class="head" d="M4 0l-24-11 5 11-5 11z" transform={`${translate(curve[2])} rotate(${headingOf(curve)})`} />
    </g>
  );
}

/** A message's label, with its centre and half its width. */
interface Tag extends Point {
  message: Message;
  text: string;
  half: number;
}

function tagOf({ message, chart }: Props, t: number): Tag {
  const target = message.detail.slice(0, 2);
  const name = message.name.length > MAX_LETTERS ? `${message.name.slice(0, MAX_LETTERS - 1)}…` : message.name;
  const text = [name, isSquare(target) && target, fateOf(message) && "✕"].filter(Boolean).join(" ");
  const half = (text.length * LETTER_WIDTH + (pieceOf(message) ? 70 : 32)) / 2;
  const { x, y } = labelOn(chart.curve(message), t, half);
  return { message, text, half, x: Math.min(804 - half, Math.max(half - 20, x)), y };
}

/** A label that would cover an earlier one moves off it, towards the middle of the stage. */
function restingTags(held: readonly Message[], chart: Chart): Tag[] {
  const tags: Tag[] = [];
  for (const message of held) {
    const tag = tagOf({ message, chart }, chart.restAt(message, tags.length));
    const covers = ({ x, y, half }: Tag) => Math.abs(x - tag.x) < half + tag.half && Math.abs(y - tag.y) < 46;
    const nudge = tag.y > 400 ? -12 : 12;
    while (tags.some(covers)) tag.y += nudge;
    tags.push(tag);
  }
  return tags;
}

function Label({ tag, held }: { tag: Tag; held?: boolean }) {
  const { message, text, half } = tag;
  const piece = pieceOf(message);
  return (
    <g class={`label ${familyOf(message)} ${held ? "held" : ""}`} transform={translate(tag)}>
      <rect x={-half} y="-23" width={2 * half} height="46" rx="23" />
      {piece && <circle cx={23 - half} r="19" />}
      {piece && <Piece piece={piece} at={{ x: 23 - half, y: 0 }} size={36} />}
      <text x={piece ? 17 : 0} y="8">
        {text}
      </text>
    </g>
  );
}

/** The only part that is drawn again at every frame. */
function Moving({ player, beat, chart }: { player: Player; beat: Beat; chart: Chart }) {
  const progress = player.progress.value;
  if (!beat.burst) {
    const eased = progress * progress * (3 - 2 * progress);
    return <Label tag={tagOf({ message: beat.message, chart }, 0.12 + 0.76 * eased)} />;
  }
  const messages = player.current.value?.messages.slice(beat.start, beat.end) ?? [];
  return (
    <>
      {messages.map((message, i) => {
        const curve = chart.curve(message);
        const t = (progress * (messages.length + BURST_WINDOW) - i) / BURST_WINDOW;
        const flying = t > 0 && t < 1;
        return (
          (flying || progress === 1) && (
            <g key={message.id} class={`spark ${familyOf(message)}`}>
              <path d={pathOf(curve)} />
              {flying && <circle transform={translate(pointOn(curve, t))} r="9" />}
            </g>
          )
        );
      })}
    </>
  );
}

export function Flight({ player, held, chart }: { player: Player; held: readonly Message[]; chart: Chart }) {
  const beat = player.beat.value;
  const index = player.index.value;
  const past = beat ? player.beats.value.slice(Math.max(0, index - TRAIL), index).filter(({ burst }) => !burst) : [];
  // One arc for each route, or their colours would mix.
  const trail = [...new Map(past.map((old) => [old.message.sender + old.message.receiver, old])).values()];
  const waiting = beat ? [] : held.slice(0, MAX_HELD);
  return (
    <svg class="flight" viewBox={chart.viewBox} aria-hidden="true">
      {trail.map(({ start, message }) => (
        <Arc key={start} message={message} chart={chart} look="past" />
      ))}
      {beat && !beat.burst && <Arc message={beat.message} chart={chart} look="now" />}
      {beat && <Moving player={player} beat={beat} chart={chart} />}
      {waiting.map((message) => (
        <Arc key={message.id} message={message} chart={chart} look="now" />
      ))}
      {restingTags(waiting, chart).map((tag) => (
        <Label key={tag.message.id} tag={tag} held />
      ))}
    </svg>
  );
}
