// The controls of the playback. They change what the viewer sees, and never the game.
import { effect, untracked } from "@preact/signals";
import { useEffect, useLayoutEffect } from "preact/hooks";
import { notify } from "../state/notice";
import { SPEEDS, speed } from "../state/preferences";
import { param, setParams } from "../state/route";
import { END, NO_OPERATION, type Player } from "../trace/player";
import { Select } from "../ui/fields";
import { IconButton } from "../ui/Icon";

/** Keeps the message on show in the URL, both ways. */
function useAddress(player: Player) {
  const wanted = `${param("op")}.${param("at")}.${param("ply")}`;
  const loaded = player.recording.value.operations.length > 0;
  // At once: a frame later, the playback may have written its own place over the link's.
  useLayoutEffect(() => {
    const [op, at] = [param("op"), param("at")];
    const known = player.recording.value.operations.some(({ operation }) => String(operation.id) === op);
    if (known) player.seek(BigInt(op), at === "end" ? END : Number(at) || 0);
    else if (op && loaded) notify("The message that this link names is no longer remembered.");
    if (!known && param("ply")) player.seek(NO_OPERATION, END);
  }, [wanted, loaded]);
  useEffect(() => {
    return effect(() => {
      const { operation, at } = player.cursor.value;
      const mode = player.mode.value;
      const named = mode === "still" && operation !== NO_OPERATION;
      const place = { op: String(operation), at: Number.isFinite(at) ? String(at) : "end" };
      untracked(() => {
        if (mode === "live") setParams({ ply: undefined });
        if (loaded) setParams(named ? place : { op: undefined, at: undefined });
      });
    });
  }, [loaded]);
}

export function Transport({ player, live }: { player: Player; live: boolean }) {
  useAddress(player);
  const running = player.mode.value !== "still" && player.beat.value !== undefined;
  const idle = !player.current.value;
  return (
    <div class="transport">
      <IconButton icon="back" label="Previous message" disabled={idle} onClick={() => player.step(-1)} />
      {running ? (
        <IconButton icon="pause" label="Hold the picture" onClick={() => player.seekBeat(player.index.value)} />
      ) : (
        <IconButton icon="play" label="Replay" disabled={idle} onClick={() => player.replay()} />
      )}
      <IconButton icon="forward" label="Next message" disabled={idle} onClick={() => player.step(1)} />
      <input
        type="range"
        aria-label="Place in the operation"
        disabled={idle}
        max={player.beats.value.length}
        value={player.index.value}
        onInput={(event) => player.seekBeat(event.currentTarget.valueAsNumber)}
      />
      <Select label="Speed" bare value={speed} options={Object.keys(SPEEDS)} />
      {live && (
        <button type="button" class="live" aria-pressed={player.mode.value === "live"} onClick={() => player.goLive()}>
          {player.mode.value === "live" ? "Live" : "Go live"}
        </button>
      )}
    </div>
  );
}
