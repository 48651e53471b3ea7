import type { Message } from "../gen/boardd/v1/trace_pb";
import { familyOf, fateOf } from "../trace/narrate";

export function MessageName({ message }: { message: Message }) {
  return <span class={`name ${familyOf(message)}`}>{message.name}</span>;
}

export function MessageLine({ message, stamped }: { message: Message; stamped?: boolean }) {
  return (
    <span class="message-line" title={message.stamp && `stamp ${message.stamp}`}>
      <span class="route">
        {message.sender} → {message.receiver}
      </span>
      <MessageName message={message} />
      <span class="muted">
        {message.detail} {fateOf(message) && <b class="fate">[{fateOf(message)}]</b>} {message.ignored}
      </span>
      {stamped && message.stamp && <span class="stamp muted">stamp {message.stamp}</span>}
    </span>
  );
}
