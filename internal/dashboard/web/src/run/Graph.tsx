// A program's actors as boxes, with lines from parents to their children, and dots between those who have spoken.
import type { ComponentChildren } from "preact";
import { useMemo } from "preact/hooks";
import { chosenOf, inspect, isAboutAnActor } from "../panels/chosen";
import { Flight } from "../stage/Flight";
import { VIEW } from "../stage/geometry";
import { familyOf } from "../trace/narrate";
import { chartOf, graphLayout, type Layout, ownName, parentOf, type Spot } from "./layout";
import type { Run } from "./run";
import { arrowsAt, castOf } from "./steps";
import { actorNames } from "./subject";
import type { Status } from "./workbench";

const FULL_SIZE_LETTERS = 10;
const MAX_NAME_LETTERS = 16;

const percent = (part: number, whole: number) => `${(100 * part) / whole}%`;

function styleOf({ x, y, width, height }: Spot, layout: Layout) {
  return {
    left: percent(x - width / 2 - VIEW.x, VIEW.width),
    top: percent(y - height / 2, layout.height),
    width: percent(width, VIEW.width),
    height: percent(height, layout.height),
    fontSize: `${(100 * height) / VIEW.width / 3.8}cqw`,
  };
}

/** A long name is set smaller, and then loses its middle, since names often differ only at their ends. */
function Name({ name }: { name: string }) {
  const half = MAX_NAME_LETTERS / 2;
  const text = name.length > MAX_NAME_LETTERS ? `${name.slice(0, half - 1)}…${name.slice(-half)}` : name;
  return <b style={{ fontSize: `${Math.min(1, FULL_SIZE_LETTERS / text.length)}em` }}>{text}</b>;
}

function Summary({ actor: { name, activity, state }, brief }: { actor: Status; brief: boolean }) {
  return (
    <>
      <Name name={ownName(name)} />
      <small>{activity === "idle" && !brief ? state || activity : activity}</small>
    </>
  );
}

/** An actor that is drawn in a way of its own. It may answer a click too, unless the open tab is about an actor. */
export interface Face {
  label: string;
  content: ComponentChildren;
  onClick?(event: MouseEvent): void;
}

interface Props {
  run: Run;
  arrange?(names: readonly string[]): Layout;
  faceOf?(actor: Status): Face | undefined;
}

export function Graph({ run, arrange = graphLayout, faceOf }: Props) {
  const branches = run.branches.value;
  // Everyone who ever appears has a place from the start, so that nobody moves.
  const cast = useMemo(() => castOf(branches.flatMap(({ steps }) => steps)), [branches]);
  const layout = useMemo(() => arrange([...cast.keys()]), [cast]);
  const chart = chartOf(layout);
  const actors = run.actors.value;
  const inspected = isAboutAnActor() && chosenOf(actorNames(run));
  const message = run.player.beat.value?.message;

  const box = ([name, spot]: [string, Spot]) => {
    const actor = actors.get(name);
    const style = styleOf(spot, layout);
    if (!actor) {
      return (
        cast.get(name) === false && (
          <span key={name} class="actor outsider" style={style}>
            <b>{name}</b>
          </span>
        )
      );
    }
    const face = faceOf?.(actor);
    const talking = message && [message.sender, message.receiver].includes(name);
    return (
      <button
        key={name}
        type="button"
        class={talking ? `actor talking ${familyOf(message)}` : "actor"}
        style={style}
        data-activity={actor.activity}
        aria-label={face?.label ?? `Inspect ${name}`}
        aria-current={name === inspected}
        title={`${name} ${actor.state ?? ""}`}
        onClick={face?.onClick && !isAboutAnActor() ? face.onClick : () => inspect(name)}
      >
        {face?.content ?? <Summary actor={actor} brief={faceOf !== undefined} />}
      </button>
    );
  };
  const line = (one: string, other: string) => {
    const [from, to] = [one, other].sort().map((name) => layout.spots.get(name));
    return from && to && !faceOf ? `M${from.x} ${from.y}L${to.x} ${to.y}` : "";
  };
  const family = [...actors.keys()].map((name) => line(name, parentOf(name)));
  const said = run.branch.value.steps.slice(0, run.at.value + 1).flatMap(({ seen = [] }) => seen);
  const spoken = new Set(said.map(({ sender, receiver }) => line(sender, receiver)));
  return (
    <div class="stage graph">
      <svg viewBox={chart.viewBox} aria-hidden="true">
        <path class="spoken" d={[...spoken].join("")} />
        <path class="family" d={family.join("")} />
      </svg>
      {[...layout.spots].map(box)}
      <Flight player={run.player} held={arrowsAt(run.step.value, actors)} chart={chart} />
    </div>
  );
}
