// "Predict, then run". The answer is kept back until the scene has been seen to its end.
import { useSignal } from "@preact/signals";
import { Button } from "../ui/fields";
import { Icon } from "../ui/Icon";
import { Inline } from "./Prose";
import type { Prediction as Text } from "./text";

export function Prediction({ text, seen, onRun }: { text: Text; seen: boolean; onRun(): void }) {
  const chosen = useSignal("");
  const revealed = seen && chosen.value !== "";
  const lookOf = (letter: string) => {
    if (revealed && letter === text.right) return "answer";
    return revealed && letter === chosen.value ? "trouble" : "question";
  };
  return (
    <section class="prediction card stack">
      <h2>Predict, then run</h2>
      <p>
        <Inline text={text.question} />
      </p>
      {text.options.map((option) => (
        <button
          key={option.letter}
          type="button"
          class={`option ${lookOf(option.letter)}`}
          aria-pressed={option.letter === chosen.value}
          disabled={revealed}
          onClick={() => {
            chosen.value = option.letter;
          }}
        >
          <b>{option.letter}.</b>
          <span>
            <Inline text={option.text} />
          </span>
        </button>
      ))}
      {revealed ? (
        <output class={lookOf(chosen.value)}>
          <b>{chosen.value === text.right ? "Right." : `It is ${text.right}.`}</b> <Inline text={text.why} />
        </output>
      ) : (
        <div class="row">
          <Button class="primary" disabled={!chosen.value} onClick={onRun}>
            <Icon icon="play" /> Run the scene
          </Button>
          <span class="muted">
            {chosen.value ? "Or step through it. The answer comes here at the end." : "Choose an answer first."}
          </span>
        </div>
      )}
    </section>
  );
}
