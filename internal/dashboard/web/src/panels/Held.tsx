// Messages that wait for the viewer, each with its buttons.
import { useSignal } from "@preact/signals";
import type { ComponentChildren } from "preact";
import type { Message } from "../gen/boardd/v1/trace_pb";
import { Button } from "../ui/fields";
import { MessageLine } from "../ui/MessageLine";

const FIRST_ROWS = 12;

interface Props {
  title: string;
  messages: readonly Message[];
  /** What to say if there are none. */
  empty: string;
  actions(message: Message, index: number): ComponentChildren;
}

export function Held({ title, messages, empty, actions }: Props) {
  const rows = useSignal(FIRST_ROWS);
  const showAll = () => {
    rows.value = messages.length;
  };
  return (
    <section>
      <h3>
        {title} <span class="count">{messages.length}</span>
      </h3>
      {messages.length === 0 && <p class="muted">{empty}</p>}
      <ol class="held-list">
        {messages.slice(0, rows.value).map((message, i) => (
          <li key={message.id} data-held={message.id}>
            <MessageLine message={message} />
            <span class="row small">{actions(message, i)}</span>
          </li>
        ))}
      </ol>
      {messages.length > rows.value && (
        <Button onClick={showAll}>and {messages.length - rows.value} more behind these</Button>
      )}
    </section>
  );
}
