// Times as the API has them, and the server's time, which the device's clock may be far from.
import { type Duration, durationMs, type Timestamp, timestampMs } from "@bufbuild/protobuf/wkt";
import type { Clocks } from "../gen/boardd/v1/game_pb";

const NANOS = 1_000_000_000n;

export function durationOf(seconds: number) {
  const nanos = BigInt(Math.round(seconds * 1e9));
  return { seconds: nanos / NANOS, nanos: Number(nanos % NANOS) };
}

/** ListMoves gives a negative clock for a move of an import that has none. */
export function moveClockMs(clock: Duration): number | undefined {
  const ms = durationMs(clock);
  return ms < 0 ? undefined : ms;
}

export class ServerTime {
  private skewMs?: number;

  /** News takes time to come, so the server's time is at least what the freshest has said. */
  hear(clocks?: Clocks) {
    if (clocks?.running) this.hearOf(clocks.asOf);
  }

  hearOf(moment?: Timestamp) {
    if (!moment) return;
    const skewMs = timestampMs(moment) - Date.now();
    this.skewMs = Math.max(skewMs, this.skewMs ?? skewMs);
  }

  restart() {
    this.skewMs = undefined;
  }

  now(): number {
    return Date.now() + (this.skewMs ?? 0);
  }
}
