// What would be lost with the page.
import { useEffect, useRef } from "preact/hooks";
import type { Outputs } from "../worker/outputs.js";

/** The results of which the user has saved something. */
export const exported = new WeakSet<Outputs>();

/** Has the browser ask before the page closes, if something would be lost at that moment. */
export function useAskBeforeClosing(wouldLose: () => boolean): void {
  const latest = useRef(wouldLose);
  latest.current = wouldLose;
  useEffect(() => {
    const ask = (event: Event) => latest.current() && event.preventDefault();
    addEventListener("beforeunload", ask);
    return () => removeEventListener("beforeunload", ask);
  }, []);
}
