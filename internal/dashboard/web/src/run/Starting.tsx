// What stands in for a run until its first step has come.
import { engineProgress } from "../api/engine";

export function Starting() {
  const progress = engineProgress.value;
  if (progress === undefined) return <>Starting the actors…</>;
  return (
    <>
      <p>Loading the engine that runs the actors in your browser… {Math.round(progress * 100)}%</p>
      <progress aria-label="Loading the engine" value={progress} />
    </>
  );
}
