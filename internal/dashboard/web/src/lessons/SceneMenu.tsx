// The choice among a lesson's scenes, and the switch for a scene's safeguard.
import { Button } from "../ui/fields";
import type { Scene } from "./course";

interface Props {
  scenes: Scene[];
  open: Scene;
  broken: boolean;
  onPick(name: string, broken: boolean): void;
}

export function SceneMenu({ scenes, open, broken, onPick }: Props) {
  return (
    <>
      <div class="row small scenes">
        {scenes.map((scene) => (
          <button
            key={scene.name}
            type="button"
            aria-pressed={scene === open}
            onClick={() => onPick(scene.name, false)}
          >
            {scene.title}
          </button>
        ))}
        {open.safeguard && (
          <Button class="danger" title={`The safeguard: ${open.safeguard}`} onClick={() => onPick(open.name, !broken)}>
            {broken ? "Mend it" : "Break it"}
          </Button>
        )}
      </div>
      {broken && <p class="warning">Safeguard off: {open.safeguard}.</p>}
    </>
  );
}
