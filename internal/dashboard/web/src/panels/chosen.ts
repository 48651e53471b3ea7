// The actor that the Actor and Debugger tabs are about. It is kept in the address.
import { param, setParams } from "../state/route";

export const chosenOf = (actors: readonly string[]) =>
  [param("actor"), "coordinator"].find((name) => actors.includes(name)) ?? actors[0] ?? "";

export const isAboutAnActor = () => ["actor", "debugger"].includes(param("tab"));

/** Opens a tab from outside the panel, which on a narrow screen may be far below. */
export function openTab(tab: string, actor = param("actor")) {
  setParams({ tab, actor });
  requestAnimationFrame(() => document.querySelector(".tabs")?.scrollIntoView({ block: "nearest" }));
}

/** The debugger stays open, since it acts on the chosen actor too. */
export const inspect = (actor: string) => openTab(param("tab") === "debugger" ? "debugger" : "actor", actor);
