import { type Signal, useSignal } from "@preact/signals";
import { useEffect, useLayoutEffect, useMemo, useRef } from "preact/hooks";
import { coalesce, sleep } from "../api/patience";
import { param, setParams, WRITE_GAP_MS } from "../state/route";

/** Runs a job now, and then at intervals while the tab is visible, until the keys change. */
export function usePolling(job: (signal: AbortSignal) => Promise<void>, intervalMs: number, keys: unknown[]) {
  useEffect(() => {
    const stop = new AbortController();
    void (async () => {
      while (!stop.signal.aborted) {
        if (!document.hidden) await job(stop.signal);
        await sleep(intervalMs, stop.signal);
      }
    })();
    return () => stop.abort();
  }, keys);
}

/** Aborts when the component goes. */
export function useLeaving(): AbortSignal {
  const leaving = useMemo(() => new AbortController(), []);
  useEffect(() => () => leaving.abort(), []);
  return leaving.signal;
}

/** Keeps a list's aria-current item in view. Unlike scrollIntoView, it never moves the page. */
export function useFollowCurrent<T extends HTMLElement>(key: unknown) {
  const list = useRef<T>(null);
  const follow = () => {
    const item = list.current?.querySelector("[aria-current=true]")?.getBoundingClientRect();
    const box = list.current?.getBoundingClientRect();
    if (!list.current || !item || !box) return;
    if (item.bottom > box.bottom || item.top < box.top + item.height) {
      list.current.scrollTop += item.top - box.top - box.height / 2;
    }
  };
  useEffect(() => {
    follow();
    const resizing = new ResizeObserver(follow); // an offer or a note takes its room from the list
    if (list.current) resizing.observe(list.current);
    return () => resizing.disconnect();
  }, [key]);
  return list;
}

/** A signal that is kept with this entry of the browser's history, and so is there again after Back. */
export function useRemembered<T>(): Signal<T | undefined> {
  const value = useSignal<T | undefined>(history.state ?? undefined);
  // At once: a frame later, Back may have led to another entry, whose state this would overwrite.
  useLayoutEffect(() => {
    const here = location.href;
    const keep = async () => {
      if (location.href === here) history.replaceState(value.peek(), "");
    };
    return value.subscribe(coalesce(keep, WRITE_GAP_MS));
  }, []);
  return value;
}

/** A parameter of the URL, for a form control to be bound to. Setting it clears the one that depends on it. */
export function bindParam(name: string, initial = "", dependent = name) {
  return {
    get value() {
      return param(name) || initial;
    },
    set value(text: string) {
      setParams({ [dependent]: undefined, [name]: text });
    },
  };
}
