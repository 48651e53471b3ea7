import { Code } from "@connectrpc/connect";
import { useSignal } from "@preact/signals";
import { connect } from "../api/client";
import { failureOf } from "../api/errors";
import { notify } from "../state/notice";
import { token } from "../state/tokens";
import { Button, Form } from "./fields";

export function TokenForm() {
  const typed = useSignal("");
  const use = async () => {
    const text = typed.value.trim();
    if (!/^[ -~]*$/.test(text)) return notify("A token has only ASCII characters.");
    const failure = await connect(() => text)
      .games.listGames({ pageSize: 1 })
      .then(() => undefined, failureOf);
    if (failure?.code === Code.Unauthenticated) notify("The server does not know that token.");
    else token.value = text;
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
      <p>This server has tokens on. You can play and watch without it, and see the messages of your own moves.</p>
      <TokenForm />
    </div>
  );
}
