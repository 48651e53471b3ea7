// Offers the HTML that shows a scene of the static site in another page.
import { host, isFramed } from "../state/host";
import { linkWith, route } from "../state/route";
import { Disclosure } from "../ui/Disclosure";
import { Copyable } from "../ui/fields";
import { NO_PLACE } from "./address";
import type { Run } from "./run";

/** A lesson's address would bring its text along, so its scene is named as a run. An exercise's would give its solution away. */
function addressOf(run: Run): string {
  if (run.isExercise) return new URL(linkWith({ ...NO_PLACE, fix: undefined, bad: undefined }), location.href).href;
  if (route.value.page !== "lesson") return location.href;
  const { start, decisions, at } = run.place.value;
  const params = new URLSearchParams({ start, do: decisions.join(), at: String(at) });
  return new URL(`#/run?${params}`, location.href).href;
}

/** The browser writes the HTML, so it escapes whatever the address holds. */
function frameOf(address: string): string {
  const frame = Object.assign(document.createElement("iframe"), {
    src: address,
    title: "A scene of boardd",
    width: "100%",
    height: "640",
  });
  return frame.outerHTML;
}

export function Embed({ run }: { run: Run }) {
  if (host !== "site" || isFramed() || location.protocol === "file:") return null;
  return (
    <Disclosure summary="Put this scene in your own page">
      <small>The frame opens {run.isExercise ? "at the start" : "at this step"}.</small>
      <Copyable label="HTML" text={frameOf(addressOf(run))} />
    </Disclosure>
  );
}
