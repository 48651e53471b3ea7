// Keeps a form from those whom the server would refuse, and asks them for a token.
import type { ComponentChildren } from "preact";
import { isPlayer, role } from "../state/role";
import { token } from "../state/tokens";
import { TokenForm } from "../ui/TokenForm";

export function PlayersOnly({ what, children }: { what: string; children: ComponentChildren }) {
  if (!role.value || isPlayer(role.value)) return <>{children}</>;
  return (
    <main class="narrow card empty">
      <h1>{what} needs a player's token</h1>
      {role.value === "spectator" && token.value && <p>This tab has a spectator's token, which can only watch.</p>}
      <TokenForm />
    </main>
  );
}
