// A run on show: its stage, its controls and its tabs. A lesson and the run's own page lay these out differently.
import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { SPEEDS, speed } from "../state/preferences";
import { sentence } from "../trace/narrate";
import { Button, Select } from "../ui/fields";
import { Icon, IconButton } from "../ui/Icon";
import { BranchTree } from "./BranchTree";
import { Chessboard } from "./Chessboard";
import { Commentary } from "./Commentary";
import { Embed } from "./Embed";
import { Graph } from "./Graph";
import { Moves, takesMoves } from "./Moves";
import { Noughts } from "./Noughts";
import type { Run } from "./run";
import { Starting } from "./Starting";
import { Views } from "./Views";
import { counted } from "./wording";

function Controls({ run }: { run: Run }) {
  const [at, atEnd, playing] = [run.at.value, run.atEnd.value, run.playing.value];
  const last = run.branch.value.decisions.length;
  return (
    <>
      <div class="controls">
        <Button disabled={at === 0} onClick={() => run.go(run.at.value - 1)}>
          <Icon icon="back" /> Back
        </Button>
        <Button class="primary" disabled={atEnd} onClick={() => run.go(run.at.value + 1)}>
          Forward <Icon icon="forward" />
        </Button>
        <Button disabled={atEnd} onClick={() => (playing ? run.hold() : run.play())}>
          <Icon icon={playing ? "pause" : "play"} /> {playing ? "Pause" : "Play"}
        </Button>
      </div>
      <div class="transport">
        <IconButton icon="first" label="Start again" disabled={at === 0} onClick={() => run.go(0)} />
        <input
          type="range"
          aria-label="Step"
          max={last}
          value={at}
          onInput={(event) => run.go(event.currentTarget.valueAsNumber)}
        />
        <small>
          {at}/{last}
        </small>
        <Select label="Speed" bare value={speed} options={Object.keys(SPEEDS)} />
      </div>
    </>
  );
}

function Trouble({ run }: { run: Run }) {
  const trouble = run.trouble.value;
  if (!trouble) return null;
  return (
    <div class="warning row small" role="alert">
      <span>{sentence(trouble.reason)}</span>
      {trouble.retry && <Button onClick={trouble.retry}>Try again</Button>}
    </div>
  );
}

function Loss({ run }: { run: Run }) {
  const loss = run.loss.value;
  if (!loss) return null;
  const { moves, branches } = loss;
  const dropped = [moves > 0 && counted(moves, "move"), branches > 0 && counted(branches, "branch", "branches")];
  return (
    <div class="hint row small" role="status">
      <span>That has dropped {dropped.filter(Boolean).join(" and ")}.</span>
      <Button onClick={loss.restore}>Take it back</Button>
    </div>
  );
}

/** The caption is pinned, and its height depends on its words. The style sheet needs that height to keep the rest clear of it. */
function useCaptionHeight(shown: boolean) {
  const desk = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    const caption = desk.current?.querySelector<HTMLElement>(".caption");
    if (!caption) return;
    const resizing = new ResizeObserver(() => {
      document.documentElement.style.setProperty("--caption-height", `${caption.offsetHeight}px`);
    });
    resizing.observe(caption);
    return () => resizing.disconnect();
  }, [shown]);
  return desk;
}

interface Props {
  run: Run;
  /** The commands of a scene of tic-tac-toe. */
  script?: readonly string[];
  /** Shown above the controls. */
  children?: ComponentChildren;
}

export function RunView({ run, script, children }: Props) {
  const opened = run.branches.value.length > 0;
  const desk = useCaptionHeight(opened);
  if (!opened) {
    return <div class="card empty waiting">{run.trouble.value ? <Trouble run={run} /> : <Starting />}</div>;
  }
  const { drawing } = run.branch.value;
  const stages = {
    chess: <Chessboard run={run} />,
    tictactoe: <Noughts run={run} script={script} />,
  };
  return (
    <>
      <section class="show" data-start={run.start.value} data-step={run.at.value} aria-busy={run.waiting.value > 0}>
        <div class="scenery">{(drawing && stages[drawing]) || <Graph run={run} />}</div>
        <div class="desk" ref={desk}>
          {children}
          <Controls run={run} />
          {takesMoves(run) && <Moves run={run} />}
          <Trouble run={run} />
          <Commentary run={run} />
          <Loss run={run} />
          {run.branches.value.length > 1 && <BranchTree run={run} />}
          <Embed run={run} />
        </div>
      </section>
      <Views run={run} />
    </>
  );
}
