// Says, under the board, what is happening on it.
import type { ComponentChildren } from "preact";
import { isSquare } from "../chess/placement";
import type { Refusal } from "../gen/boardd/v1/debugger_pb";
import { narrate, sentence } from "../trace/narrate";
import type { Player } from "../trace/player";
import { MessageName } from "../ui/MessageLine";

interface Props {
  player: Player;
  refusal?: Refusal;
  /** Shown between operations. */
  children?: ComponentChildren;
}

export function Caption({ player, refusal, children }: Props) {
  const beat = player.beat.value;
  // A viewer who has just been refused wants the reason at once; one who steps through wants each message.
  if (refusal && (!beat || player.mode.value === "live")) {
    const who = isSquare(refusal.refusedBy) ? refusal.refusedBy : `The ${refusal.refusedBy}`;
    return (
      <div class="caption why-not" role="status">
        <span class="name trouble">Why not?</span>
        <p>
          {sentence(refusal.message)} {refusal.refusedBy && <b>{who} said no.</b>} <code>{refusal.reason}</code>
        </p>
      </div>
    );
  }
  return (
    <div class="caption">
      {beat && <MessageName message={beat.message} />}
      <p class={beat ? undefined : "muted"}>{beat ? narrate(beat) : children}</p>
    </div>
  );
}
