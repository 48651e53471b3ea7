// The map of a game's actors: the board, with the four that are not squares above it.
import type { ComponentChildren } from "preact";
import { FILES, isSquare, type Placement } from "../chess/placement";
import type { Refusal } from "../gen/boardd/v1/debugger_pb";
import type { Message } from "../gen/boardd/v1/trace_pb";
import { familyOf } from "../trace/narrate";
import type { Player } from "../trace/player";
import { Checkers, type Mark, Marks, Pieces } from "./Board";
import { blameFor } from "./blame";
import { Flight } from "./Flight";
import { boardChart, centerOf, OFFSTAGE, translate, VIEW_BOX } from "./geometry";

const ROLES: Record<string, string> = {
  client: "makes calls",
  coordinator: "referees",
  journal: "remembers",
  supervisor: "restarts",
};

const NO_MESSAGES: readonly Message[] = [];

function Offstage({ message, marks }: { message?: Message; marks: readonly Mark[] }) {
  return (
    <>
      {OFFSTAGE.map((actor) => {
        const talking = message && [message.sender, message.receiver].includes(actor);
        const trouble = marks.find(({ square, kind }) => square === actor && kind === "down");
        const look = trouble ? "talking trouble" : talking ? `talking ${familyOf(message)}` : "";
        return (
          <g key={actor} class={`node ${look}`} transform={translate(centerOf(actor, false))}>
            <rect x="-88" y="-33" width="176" height="64" rx="14" />
            <text y="-4">{actor}</text>
            <text class="role" y="18">
              {trouble?.badge ?? ROLES[actor]}
            </text>
          </g>
        );
      })}
    </>
  );
}

function Coordinates({ flipped }: { flipped: boolean }) {
  return (
    <g class="coordinates">
      {[...FILES].map((file, i) => (
        <g key={file}>
          <text x={centerOf(`${file}1`, flipped).x} y="822">
            {file}
          </text>
          <text x="-14" y={centerOf(`a${i + 1}`, flipped).y + 6}>
            {i + 1}
          </text>
        </g>
      ))}
    </g>
  );
}

function Threat({ squares, flipped }: { squares: string[]; flipped: boolean }) {
  const points = squares.map((square) => centerOf(square, flipped)).map(({ x, y }) => `${x},${y}`);
  return <polyline class="threat" points={points.join(" ")} />;
}

interface Props {
  player: Player;
  placement: Placement;
  flipped?: boolean;
  marks?: readonly Mark[];
  refusal?: Refusal;
  held?: readonly Message[];
  /** Pieces that are committed, but whose messages the viewer has yet to see. */
  ghosts?: Placement;
  /** The square whose piece is being dragged. */
  lifted?: string;
  /** Laid over the stage. */
  children?: ComponentChildren;
}

export function Stage({
  player,
  placement,
  flipped = false,
  marks = [],
  refusal,
  held,
  ghosts,
  lifted,
  children,
}: Props) {
  const blame = refusal && blameFor(refusal, placement, player.current.value?.messages ?? []);
  const onBoard = [...marks, ...(blame?.marks ?? [])].filter(({ square }) => isSquare(square));
  const isUnder = ({ kind }: Mark) => kind === "last" || kind === "selected" || kind === "check";
  return (
    <div class="stage">
      <svg viewBox={VIEW_BOX} role="img" aria-label="The board and the other actors">
        <Offstage message={player.beat.value?.message} marks={marks} />
        <rect class="frame" x="-3" y="-3" width="806" height="806" rx="6" />
        <Checkers />
        <Coordinates flipped={flipped} />
        <Marks marks={onBoard.filter(isUnder)} flipped={flipped} />
        {blame && <Threat squares={blame.line} flipped={flipped} />}
        <g class="faint">{ghosts && <Pieces placement={ghosts} flipped={flipped} />}</g>
        <g class="standing">
          <Pieces placement={placement} flipped={flipped} lifted={lifted} />
        </g>
        <Marks marks={onBoard.filter((mark) => !isUnder(mark))} flipped={flipped} />
      </svg>
      <Flight player={player} held={held ?? NO_MESSAGES} chart={boardChart(flipped)} />
      {children}
    </div>
  );
}
