// Says, under the board, what is happening on it.
import type { ComponentChildren } from "preact";
import { isSquare } from "../chess/placement";
import { narrate, sentence } from "../trace/narrate";
import type { Player } from "../trace/player";
import { MessageName } from "../ui/MessageLine";

/** Its children are shown between operations, and while it is quiet. */
export function Caption({
  player,
  quiet,
  children,
}: {
  player: Player;
  quiet?: boolean;
  children?: ComponentChildren;
}) {
  const beat = quiet ? undefined : player.beat.value;
  const refusal = quiet ? undefined : player.current.value?.operation.refusal;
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
