// A lesson's scene, as a run.
import { useEffect } from "preact/hooks";
import { useRun } from "../run/address";
import { RunView } from "../run/RunView";
import { isOffScript, titleOf } from "../run/title";
import type { Scene } from "./course";

interface Props {
  scene: Scene;
  broken: boolean;
  autoplay: boolean;
  /** Called when the viewer comes to the end of the scene's own script. */
  onOver(): void;
}

export function Theatre({ scene, broken, autoplay, onOver }: Props) {
  const home = `scene=${scene.name}${broken ? "&break=1" : ""}`;
  const run = useRun(home);
  const scripted = run.start.value === home && run.branch.value === run.branches.value[0];
  const opened = run.branches.value.length > 0;
  const over = scripted && run.atEnd.value;
  useEffect(() => {
    if (opened && autoplay) void run.play();
  }, [opened]);
  useEffect(() => {
    if (over) onOver();
  }, [over]);
  return (
    <RunView run={run} script={scene.commands}>
      {isOffScript(run) && (
        <header class="off-script">
          <b>{titleOf(run)}</b> <small>in place of the scene's own</small>
        </header>
      )}
    </RunView>
  );
}
