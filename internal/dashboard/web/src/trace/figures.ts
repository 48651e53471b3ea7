// Rates and latency, from two readings of the server's counters.
import { durationMs } from "@bufbuild/protobuf/wkt";
import type { GetStatsResponse } from "../gen/boardd/v1/debug_service_pb";

const uptimeMs = ({ uptime }: GetStatsResponse) => (uptime ? durationMs(uptime) : 0);

/** Per second. It is 0 across a restart, when the counters begin again. */
export function rate(before: GetStatsResponse, after: GetStatsResponse, counter: "moves" | "messages"): number {
  const elapsedMs = uptimeMs(after) - uptimeMs(before);
  return elapsedMs > 0 ? Math.max(0, (Number(after[counter] - before[counter]) * 1000) / elapsedMs) : 0;
}

/** The upper bound of the histogram's bucket that holds a quantile, in microseconds; 0 with no calls. */
export function quantileMicros(buckets: readonly bigint[], quantile: number): number {
  let left = quantile * buckets.reduce((sum, count) => sum + Number(count), 0);
  if (left === 0) return 0;
  return (
    2 **
    buckets.findIndex((count) => {
      left -= Number(count);
      return left <= 0;
    })
  );
}

export function microsText(micros: number): string {
  if (micros === 0) return "–";
  if (micros >= 1e6) return `${Math.round(micros / 1e6)} s`;
  return micros < 1000 ? `${micros} µs` : `${Math.round(micros / 1000)} ms`;
}
