// Messages that wait for the viewer, each with its buttons.
import { useSignal } from "@preact/signals";
import { Button } from "../ui/fields";
import { MessageLine } from "../ui/MessageLine";
import type { Action, Waiting } from "./subject";

const FIRST_ROWS = 12;

export function Actions({ actions }: { actions: readonly Action[] }) {
  return (
    <>
      {actions.map(({ label, meaning, look, disabled, take }) => (
        <Button key={label} class={look} title={meaning} disabled={disabled} onClick={take}>
          {label}
        </Button>
      ))}
    </>
  );
}

interface Props {
  title: string;
  waiting: readonly Waiting[];
  /** What to say if there are none. */
  empty?: string;
  /** Whether to show each message's stamp. */
  stamped?: boolean;
}

export function Held({ title, waiting, empty, stamped }: Props) {
  const rows = useSignal(FIRST_ROWS);
  const showAll = () => {
    rows.value = waiting.length;
  };
  return (
    <section>
      <h3>
        {title} <span class="count">{waiting.length}</span>
      </h3>
      {waiting.length === 0 && <p class="muted">{empty}</p>}
      <ol class="held-list">
        {waiting.slice(0, rows.value).map(({ message, actions }) => (
          <li key={message.id} data-held={message.id}>
            <MessageLine message={message} stamped={stamped} />
            <span class="row small">
              <Actions actions={actions} />
            </span>
          </li>
        ))}
      </ol>
      {waiting.length > rows.value && (
        <Button onClick={showAll}>and {waiting.length - rows.value} more behind these</Button>
      )}
    </section>
  );
}
