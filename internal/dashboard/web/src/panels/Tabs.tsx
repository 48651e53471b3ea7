// The panel beside the board. Each tab is a link, and so has a URL.
import type { ComponentChildren } from "preact";
import { linkWith, param, setParams } from "../state/route";

export function Tabs({ tabs }: { tabs: Record<string, () => ComponentChildren> }) {
  const names = Object.keys(tabs);
  const open = names.find((name) => name.toLowerCase() === param("tab")) ?? names[0] ?? "";
  return (
    <section class="card panel">
      <nav class="tabs" aria-label="Views">
        {names.map((name) => (
          <a
            key={name}
            href={linkWith({ tab: name.toLowerCase() })}
            aria-current={name === open ? "page" : undefined}
            onClick={(event) => {
              if (event.ctrlKey || event.metaKey) return;
              event.preventDefault();
              setParams({ tab: name.toLowerCase() });
            }}
          >
            {name}
          </a>
        ))}
      </nav>
      <div class="panel-body" key={open}>
        {tabs[open]?.()}
      </div>
    </section>
  );
}
