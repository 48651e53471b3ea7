// What must hold, and whether it does.
import { capital } from "../trace/narrate";
import type { Check } from "./subject";

const SIGNS: Record<string, string> = { holds: "✓", pending: "…", broken: "✕" };

export function Checks({ checks }: { checks: readonly Check[] }) {
  if (checks.length === 0) return null;
  return (
    <section>
      <h3>Checks</h3>
      <ul class="checks">
        {checks.map(({ name, result, detail }) => (
          <li key={name} class={result}>
            <span class="sign" aria-hidden="true">
              {SIGNS[result] ?? "?"}
            </span>
            <span>
              {capital(name)} <small>{detail}</small>
            </span>
            <small>{result}</small>
          </li>
        ))}
      </ul>
    </section>
  );
}
