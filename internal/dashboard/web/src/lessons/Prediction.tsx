// "Predict, then run". The answer is kept back until the scene has been seen to its end.
import type { Signal } from "@preact/signals";
import { useLayoutEffect, useMemo, useRef } from "preact/hooks";
import { stored } from "../state/stored";
import { Button } from "../ui/fields";
import { Icon } from "../ui/Icon";
import { Inline } from "./Prose";
import type { Prediction as Text } from "./text";

interface Guess {
  /** The letter of the reader's answer, or "". */
  chosen: Signal<string>;
  /** It is "" until the scene has been seen to its end. */
  seen: Signal<string>;
}

/** How far the reader has come with a lesson's prediction. It is kept until the tab closes. */
export function useGuess(lesson: string): Guess {
  return useMemo(
    () => ({
      chosen: stored("sessionStorage", `lesson.${lesson}.chosen`, ""),
      seen: stored("sessionStorage", `lesson.${lesson}.seen`, ""),
    }),
    [lesson],
  );
}

export function Answer({ text, chosen }: { text: Text; chosen: string }) {
  const right = chosen === text.right;
  return (
    <output class={right ? "answer" : "trouble"}>
      <b>{right ? "Right." : `It is ${text.right}.`}</b> <Inline text={text.why} />
    </output>
  );
}

function isOnScreen(element: Element): boolean {
  const { top, bottom } = element.getBoundingClientRect();
  return bottom > 0 && top < innerHeight && getComputedStyle(element).visibility === "visible";
}

interface Props {
  text: Text;
  guess: Guess;
  onRun(): void;
  /** Called if the answer comes while the reader is elsewhere. To scroll here would lose their place. */
  onAnswerOutOfSight(): void;
}

export function Prediction({ text, guess: { chosen, seen }, onRun, onAnswerOutOfSight }: Props) {
  const revealed = seen.value !== "" && chosen.value !== "";
  const revealedEarlier = useRef(revealed);
  const card = useRef<HTMLElement>(null);
  useLayoutEffect(() => {
    if (!revealed || revealedEarlier.current || !card.current) return;
    if (isOnScreen(card.current)) card.current.querySelector("output")?.scrollIntoView({ block: "nearest" });
    else onAnswerOutOfSight();
  }, [revealed]);
  const lookOf = (letter: string) => {
    if (revealed && letter === text.right) return "answer";
    return revealed && letter === chosen.value ? "trouble" : "question";
  };
  return (
    <section class="prediction card stack" ref={card}>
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
        <Answer text={text} chosen={chosen.value} />
      ) : (
        <div class="row">
          <Button class="primary" disabled={!chosen.value} onClick={onRun}>
            <Icon icon="play" /> Run the scene
          </Button>
          <span class="muted">
            {chosen.value ? "Or step through it. The answer comes at the end." : "Choose an answer first."}
          </span>
        </div>
      )}
    </section>
  );
}
