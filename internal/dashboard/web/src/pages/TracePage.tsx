// A saved trace, played with no game behind it.
import { useSignal } from "@preact/signals";
import { useEffect } from "preact/hooks";
import { Log } from "../panels/Log";
import { Operations } from "../panels/Operations";
import { Tabs } from "../panels/Tabs";
import { Traffic } from "../panels/Traffic";
import { Caption } from "../stage/Caption";
import { Stage } from "../stage/Stage";
import { Transport } from "../stage/Transport";
import { notify } from "../state/notice";
import { beatMs } from "../state/preferences";
import { setParams } from "../state/route";
import { MAX_TRACE_BYTES, traceFromJson } from "../trace/files";
import { Player } from "../trace/player";
import { Button } from "../ui/fields";
import { DropZone } from "../ui/files";

/** The stage of a player that follows no game. */
export function Recital({ player }: { player: Player }) {
  return (
    <Stage
      player={player}
      placement={player.placement.value ?? new Map()}
      refusal={player.current.value?.operation.refusal}
    />
  );
}

export function TracePage() {
  const opened = useSignal<{ player: Player; name: string } | undefined>(undefined);
  useEffect(() => () => opened.value?.player.stop(), []);
  const open = async ([file]: File[]) => {
    if (!file) return;
    try {
      if (file.size > MAX_TRACE_BYTES) throw new Error(`it is over ${MAX_TRACE_BYTES >> 20} MiB`);
      const player = new Player(beatMs);
      player.load(traceFromJson(await file.text()));
      player.seekBeat(0);
      opened.value = { player, name: file.name.replace(/(\.trace)?\.json$/, "") };
    } catch (error) {
      notify(`${file.name} is not a trace: ${error instanceof Error ? error.message : error}`);
    }
  };
  if (!opened.value) {
    return (
      <main class="narrow card stack roomy">
        <h1>Open a trace</h1>
        <p class="muted">
          “Save trace”, beside any board, keeps a game's latest operations in a file. Open one here to step through it
          again. It stays in your browser.
        </p>
        <DropZone onFiles={open}>
          <b>Drop a trace here</b> or choose a file
        </DropZone>
      </main>
    );
  }
  const { player, name } = opened.value;
  const close = () => {
    player.stop();
    opened.value = undefined;
    setParams({ op: undefined, at: undefined });
  };
  return (
    <main class="game saved">
      <section class="theatre">
        <Recital player={player} />
        <Caption player={player} refusal={player.current.value?.operation.refusal}>
          The end of this operation, in the saved trace of {name}.
        </Caption>
        <Transport player={player} live={false} />
        <Button onClick={close}>Open another trace</Button>
      </section>
      <Tabs
        tabs={{
          Sequence: () => <Operations player={player} name={name} />,
          Log: () => <Log player={player} />,
          Traffic: () => <Traffic player={player} />,
        }}
      />
    </main>
  );
}
