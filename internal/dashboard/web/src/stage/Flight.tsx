// The messages in the air. This layer is an SVG of its own, so that a frame does not repaint the board.
import { isSquare, pieceOf } from "../chess/placement";
import type { Message } from "../gen/boardd/v1/trace_pb";
import { familyOf, isReply } from "../trace/narrate";
import type { Player } from "../trace/player";
import type { Beat } from "../trace/recording";
import { curveBetween, headingOf, labelOn, pathOf, pointOn, translate, VIEW_BOX } from "./geometry";
import { Piece } from "./Piece";

const TRAIL = 6; // earlier messages that stay faintly visible
const MAX_HELD = 6;
const BURST_WINDOW = 20; // messages of a burst in the air at once
const LETTER_WIDTH = 14.5;

interface Props {
  message: Message;
  flipped: boolean;
}

function Arc({ message, flipped, look }: Props & { look: string }) {
  const curve = curveBetween(message.sender, message.receiver, flipped);
  return (
    <g class={`arc ${look} ${familyOf(message)}`}>
      <path class="halo" d={pathOf(curve)} />
      <path class={isReply(message) ? "line reply" : "line"} d={pathOf(curve)} />
      <circle transform={translate(curve[0])} r="7" />
      <path class="head" d="M4 0l-24-11 5 11-5 11z" transform={`${translate(curve[2])} rotate(${headingOf(curve)})`} />
    </g>
  );
}

function Label({ message, flipped, t, held }: Props & { t: number; held?: boolean }) {
  const target = message.detail.slice(0, 2);
  const text = [message.name, isSquare(target) && target, message.fate && "✕"].filter(Boolean).join(" ");
  const piece = pieceOf(message);
  const half = (text.length * LETTER_WIDTH + (piece ? 70 : 32)) / 2;
  const { x, y } = labelOn(curveBetween(message.sender, message.receiver, flipped), t, half);
  return (
    <g
      class={`label ${familyOf(message)} ${held ? "held" : ""}`}
      transform={translate({ x: Math.min(804 - half, Math.max(half - 20, x)), y })}
    >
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
function Moving({ player, beat, flipped }: { player: Player; beat: Beat; flipped: boolean }) {
  const progress = player.progress.value;
  if (!beat.burst) {
    const eased = progress * progress * (3 - 2 * progress);
    return <Label message={beat.message} flipped={flipped} t={0.12 + 0.76 * eased} />;
  }
  const messages = player.current.value?.messages.slice(beat.start, beat.end) ?? [];
  return (
    <>
      {messages.map((message, i) => {
        const curve = curveBetween(message.sender, message.receiver, flipped);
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

/** Held messages mostly share the coordinator as one end, so each rests at its own distance from it. */
function heldAt({ receiver }: Message, i: number): number {
  const distance = 0.78 - 0.11 * i;
  return receiver === "coordinator" ? 1 - distance : distance;
}

export function Flight({ player, held, flipped }: { player: Player; held: readonly Message[]; flipped: boolean }) {
  const beat = player.beat.value;
  const index = player.index.value;
  const past = beat ? player.beats.value.slice(Math.max(0, index - TRAIL), index).filter(({ burst }) => !burst) : [];
  // One arc for each route, or their colours would mix.
  const trail = [...new Map(past.map((old) => [old.message.sender + old.message.receiver, old])).values()];
  const waiting = player.atRest.value ? held.slice(0, MAX_HELD) : [];
  return (
    <svg class="flight" viewBox={VIEW_BOX} aria-hidden="true">
      {trail.map(({ start, message }) => (
        <Arc key={start} message={message} flipped={flipped} look="past" />
      ))}
      {beat && !beat.burst && <Arc message={beat.message} flipped={flipped} look="now" />}
      {beat && <Moving player={player} beat={beat} flipped={flipped} />}
      {waiting.map((message) => (
        <Arc key={message.id} message={message} flipped={flipped} look="now" />
      ))}
      {waiting.map((message, i) => (
        <Label key={message.id} message={message} flipped={flipped} t={heldAt(message, i)} held />
      ))}
    </svg>
  );
}
