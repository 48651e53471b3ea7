// The decisions that may be taken about one message, timer or actor.
import { Button } from "../ui/fields";
import type { Run } from "./run";
import { choiceText } from "./wording";
import type { Choice } from "./workbench";

export function Choices({ run, choices = [] }: { run: Run; choices?: readonly Choice[] }) {
  const next = run.branch.value.decisions[run.at.value];
  return (
    <>
      {choices.map((choice) => {
        const { label, meaning } = choiceText(choice);
        return (
          <Button
            key={choice.decision}
            class={choice.decision === next ? "primary" : choice.fault ? "danger" : undefined}
            title={meaning}
            disabled={run.waiting.value > 0}
            onClick={() => run.decide(choice.decision)}
          >
            {label}
          </Button>
        );
      })}
    </>
  );
}
