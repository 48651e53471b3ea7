import { useSignal } from "@preact/signals";
import { notify, report } from "../state/notice";
import { roleOf } from "../state/role";
import { token } from "../state/tokens";
import { Button, Form } from "./fields";

export function TokenForm() {
  const typed = useSignal("");
  const use = async () => {
    const text = typed.value.trim();
    if (!/^[ -~]*$/.test(text)) return notify("A token has only ASCII characters.");
    const role = await roleOf(text).catch(report);
    if (role === "stranger") notify("The server does not know that token.");
    else if (role) token.value = text;
  };
  return (
    <Form onSubmit={use}>
      <label class="field">
        <span>Token</span>
        <input
          type="password"
          aria-label="Token"
          autocomplete="off"
          required
          value={typed.value}
          onInput={(event) => {
            typed.value = event.currentTarget.value;
          }}
        />
      </label>
      <button type="submit" class="primary">
        Use token
      </button>
      {token.value && (
        <Button
          onClick={() => {
            token.value = "";
          }}
        >
          Forget
        </Button>
      )}
    </Form>
  );
}

export function NeedsAdmin({ what, crowded }: { what: string; crowded: boolean }) {
  if (crowded) return <p class="hint">The server is tracing as many games as it may. Close another one, and reload.</p>;
  return (
    <div class="empty">
      <h3>{what} needs the admin token</h3>
      <p>This server has tokens on. Without the admin's you see only the messages of your own moves.</p>
      <TokenForm />
    </div>
  );
}
