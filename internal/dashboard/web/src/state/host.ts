// Where the page is served, and whether it is inside another page.

/** The folder of the static site's files, which its index names. */
export const siteFolder = globalThis.document?.documentElement.dataset.site;

export type Host = "server" | "workbench" | "site";

function findHost(): Host {
  if (siteFolder) return "site";
  return new URLSearchParams(globalThis.location?.search).has("workbench") ? "workbench" : "server";
}

/** A server has everything. A user's own workbench has one run. The static site has the course, and runs it in the browser. */
export const host = findHost();

/** Whether the page is inside another, which only the static site allows. */
export const isFramed = () => top !== self;
