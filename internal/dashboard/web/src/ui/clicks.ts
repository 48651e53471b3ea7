// The second click of a double click lands on whatever the first has put in its place.

/** What people mean to click quickly: squares, and controls that step. */
const REPEATS = ".touch, .transport, .controls, .steps, .choices .primary";

export function ignoreSecondClick(event: MouseEvent) {
  const control = event.detail > 1 && (event.target as Element).closest("button, a");
  if (!control || control.closest(REPEATS)) return;
  event.preventDefault();
  event.stopPropagation();
}
