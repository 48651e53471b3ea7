// A line that opens to show more. What it shows is scrolled into view, or it could open below the edge of its panel.
import type { ComponentChildren } from "preact";

export function Disclosure({ summary, children }: { summary: string; children: ComponentChildren }) {
  return (
    <details onToggle={(event) => event.currentTarget.scrollIntoView({ block: "nearest" })}>
      <summary>{summary}</summary>
      {children}
    </details>
  );
}
