// Keeps a form from those whom the server would refuse, and asks them for a token.
import type { ComponentChildren } from "preact";
import { isPlayer, role } from "../state/role";
import { TokenForm } from "../ui/TokenForm";

export function PlayersOnly({ what, children }: { what: string; children: ComponentChildren }) {
  if (!role.value || isPlayer(role.value)) return <>{children}</>;
  return (
    <main class="narrow card empty">
      <h1>{what} needs a player's token</h1>
      <TokenForm />
    </main>
  );
}
