// Tells which changes belong together, so that one undo takes back a whole drag.
import { useEffect, useMemo } from "preact/hooks";

export interface Gestures {
  /** The same object for every change of one gesture. */
  current: () => object;
  within: (gesture: object, action: () => void) => void;
}

export const isUndoKey = ({ ctrlKey, metaKey, altKey, key }: KeyboardEvent) =>
  (ctrlKey || metaKey) && !altKey && /^[yz]$/i.test(key);

export function useGestures(): Gestures {
  const state = useMemo<{ held?: object; given?: object; momentary?: object }>(() => ({}), []);
  useEffect(() => {
    const stop = new AbortController();
    const options = { capture: true, signal: stop.signal };
    const end = () => {
      const ending = state.held;
      // The event's own handlers come first.
      setTimeout(() => state.held === ending && (state.held = undefined));
    };
    addEventListener("pointerdown", () => (state.held = {}), options);
    addEventListener("keydown", ({ repeat }) => repeat || (state.held = {}), options);
    // A list that drops down keeps the pointer's release to itself.
    for (const type of ["pointerup", "pointercancel", "keyup"])
      addEventListener(type, end, options);
    addEventListener(
      "change",
      ({ target }) => target instanceof HTMLSelectElement && end(),
      options,
    );
    return () => stop.abort();
  }, []);
  return {
    current() {
      if (state.given ?? state.held) return (state.given ?? state.held) as object;
      queueMicrotask(() => (state.momentary = undefined));
      return (state.momentary ??= {});
    },
    within(gesture, action) {
      state.given = gesture;
      try {
        action();
      } finally {
        state.given = undefined;
      }
    },
  };
}
