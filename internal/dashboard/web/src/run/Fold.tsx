// A run's Mirror tab: the squares' pieces as bit planes, and the checks that compare them with the mirror.
import { readPlacement } from "../chess/placement";
import { Checks } from "../panels/Checks";
import { Agreement, PlaneNames, Quad } from "../panels/Mirror";
import type { Run } from "./run";

const PLACEMENT = /(?:[1-8pnbrqk]+\/){7}[1-8pnbrqk]+/i;

export function Fold({ run }: { run: Run }) {
  const { picture = "", checks = [] } = run.step.value;
  const fold = readPlacement(picture);
  // A coordinator has no mirror until it has read the journal.
  const [told] = run.actors.value.get("coordinator")?.state?.match(PLACEMENT) ?? [];
  const mirror = told && readPlacement(told);
  return (
    <div class="scroll stack">
      {mirror && <Agreement mirror={mirror} fold={fold} />}
      <PlaneNames />
      {mirror && <Quad title="The mirror" note="the coordinator's four words" placement={mirror} />}
      <Quad title="The fold" note="of what the squares hold" placement={fold} />
      <div>
        <Checks title="Checks at this step" checks={checks} />
      </div>
    </div>
  );
}
