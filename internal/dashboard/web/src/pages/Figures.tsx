// The whole server's figures, read every second.
import { useSignal } from "@preact/signals";
import { api } from "../api/client";
import { failureOf, isDenied } from "../api/errors";
import type { GetStatsResponse } from "../gen/boardd/v1/debug_service_pb";
import { role } from "../state/role";
import { microsText, quantileMicros, rate } from "../trace/figures";
import { usePolling } from "../ui/hooks";

const READINGS = 40;
const number = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 3 });

function Tile({ label, value, note, series }: { label: string; value: string; note?: string; series?: number[] }) {
  const top = Math.max(1, ...(series ?? []));
  const points = series?.map((y, i) => `${READINGS - series.length + i + 1},${19 - (18 * y) / top}`);
  return (
    <div>
      <dt>{label}</dt>
      <dd>
        {value}
        {note && <small>{note}</small>}
        {points && (
          <svg viewBox={`0 0 ${READINGS} 20`} preserveAspectRatio="none" aria-hidden="true">
            <polyline points={`0,19 ${READINGS - points.length},19 ${points.join(" ")}`} />
          </svg>
        )}
      </dd>
    </div>
  );
}

export function Figures() {
  const readings = useSignal<GetStatsResponse[]>([]);
  usePolling(
    async (signal) => {
      try {
        readings.value = [...readings.value, await api.debug.getStats({}, { signal })].slice(-READINGS);
      } catch (error) {
        if (isDenied(failureOf(error))) role.value = undefined; // to be asked for again
        readings.value = [];
      }
    },
    1000,
    [],
  );
  const all = readings.value;
  const now = all.at(-1);
  const text = (count?: number | bigint) => (now ? number.format(count ?? 0) : "–");
  const perSecond = (counter: "moves" | "messages") => {
    const series = all.slice(1).map((after, i) => rate(all[i] ?? after, after, counter));
    return { series, value: text(Math.round(series.at(-1) ?? 0)) };
  };
  const latency = (quantile: number) => microsText(quantileMicros(now?.latency ?? [], quantile));
  return (
    <dl class="card figures" aria-label="The server now">
      <Tile label="Games" value={text(now?.storedGames)} note={`${text(now?.liveGames)} awake`} />
      <Tile label="Actors" value={text(now?.actors)} note="running now" />
      <Tile label="Moves a second" {...perSecond("moves")} />
      <Tile label="Messages a second" {...perSecond("messages")} />
      <Tile label="Median latency, at most" value={latency(0.5)} note={`99% within ${latency(0.99)}`} />
      <Tile label="Restarts" value={text(now?.restarts)} note="by supervisors" />
    </dl>
  );
}
