// Says, under the board, what is happening on it.
import type { ComponentChildren } from "preact";
import { isSquare } from "../chess/placement";
import type { Refusal } from "../gen/boardd/v1/debugger_pb";
import { withTerms } from "../lessons/Term";
import { narrate, sentence } from "../trace/narrate";
import type { Player } from "../trace/player";
import type { Beat } from "../trace/recording";
import { MessageName } from "../ui/MessageLine";

const CRASHES = ["CANNOT_MOVETO", "CAPTURING_SAME_TEAM", "UNKNOWN_MESSAGE"];

interface Props {
  player: Player;
  refusal?: Refusal;
  /** What it goes on telling when no message is in the air. */
  outcome?: readonly Beat[];
  /** Shown when no message is in the air, after any outcome. */
  children?: ComponentChildren;
}

/** A square that crashes has said nothing, and the refusal's own words tell of the crash. */
function whoSaidNo({ reason, refusedBy }: Refusal): string {
  if (!refusedBy || CRASHES.includes(reason)) return "";
  return `${isSquare(refusedBy) ? refusedBy : `The ${refusedBy}`} said no.`;
}

export function Caption({ player, refusal, outcome = [], children }: Props) {
  const beat = player.beat.value;
  // A viewer who has just been refused wants the reason at once; one who steps through wants each message.
  if (refusal && (!beat || player.mode.value === "live")) {
    return (
      <div class="caption why-not" role="status">
        <span class="name trouble">Why not?</span>
        <p>
          {sentence(refusal.message)} <b>{whoSaidNo(refusal)}</b> <code>{refusal.reason}</code>
        </p>
      </div>
    );
  }
  const told = beat ? [beat] : outcome;
  return (
    <div class="caption">
      {told[0] && <MessageName message={told[0].message} />}
      <p>
        {withTerms(told.map((beat) => narrate(beat)).join(" "))} {!beat && <span class="muted">{children}</span>}
      </p>
    </div>
  );
}
