// The admin's way to delete the games that the list's filters choose. It always shows a dry run first.
import { useSignal } from "@preact/signals";
import { failureOf } from "../api/errors";
import { carryOut, dryRun, type Filter, type Plan } from "../api/purge";
import { Confirm } from "../game/Actions";
import { counted } from "../run/wording";
import { notify, report } from "../state/notice";
import { sentence } from "../trace/narrate";
import { Button } from "../ui/fields";
import { useLeaving } from "../ui/hooks";

const NAMED = 200;

function DryRun({ plan: { doomed, spared, partial } }: { plan: Plan }) {
  return (
    <>
      <p>
        <b>This would delete {counted(doomed.length, "game")}.</b>{" "}
        {spared > 0 && `It spares ${spared} unfinished, locked or damaged.`} {partial && "More may match after these."}
      </p>
      <ul class="scroll">
        {doomed.slice(0, NAMED).map(({ id, title, result }) => (
          <li key={id}>
            {title}{" "}
            <small>
              {result === "*" ? "no result" : result}
              {title !== id && ` · ${id}`}
            </small>
          </li>
        ))}
        {doomed.length > NAMED && <li class="muted">and {doomed.length - NAMED} more</li>}
      </ul>
    </>
  );
}

/** Its key must be the filter, so that another filter ends the work and drops the plan. */
export function Purge({ filter }: { filter: Filter }) {
  const plan = useSignal<Plan | undefined>(undefined);
  const progress = useSignal("");
  const leaving = useLeaving();

  const look = async () => {
    progress.value = "Looking…";
    plan.value = await dryRun(filter, leaving).catch(report);
    progress.value = "";
  };
  const forget = () => {
    plan.value = undefined;
  };
  const remove = async (agreed: Plan) => {
    let deleted = 0;
    forget();
    progress.value = "Deleting…";
    await carryOut(agreed, leaving, () => {
      deleted++;
    }).then(
      () => {
        const changed = agreed.doomed.length - deleted;
        notify(
          `Deleted ${counted(deleted, "game")}.${changed > 0 ? ` ${changed} had changed since the dry run.` : ""}`,
        );
      },
      (error) => {
        const reason = leaving.aborted ? "" : sentence(failureOf(error).message);
        notify(`Stopped after deleting at least ${deleted} of ${counted(agreed.doomed.length, "game")}. ${reason}`);
      },
    );
    progress.value = "";
  };

  const shown = plan.value;
  if (progress.value) return <output>{progress.value}</output>;
  if (!shown) {
    return (
      <div class="purge row small">
        <Button onClick={look}>Delete these games…</Button>
      </div>
    );
  }
  return (
    <section class="card purge stack">
      <DryRun plan={shown} />
      <div class="row">
        {shown.doomed.length > 0 && (
          <Confirm label={`Delete ${counted(shown.doomed.length, "game")}`} onClick={() => remove(shown)} />
        )}
        <Button onClick={forget}>Cancel</Button>
      </div>
    </section>
  );
}
