/** States in order, of which one is the present. */
export interface History<State> {
  past: readonly State[];
  present: State;
  future: readonly State[];
  /** What the last change belonged to, such as a drag or a visit to a text field. */
  gesture?: object;
}

export const historyOf = <State>(present: State): History<State> => ({
  past: [],
  present,
  future: [],
});

/** The changes of one gesture make one step. */
export function recorded<State>(
  history: History<State>,
  present: State,
  gesture?: object,
): History<State> {
  if (present === history.present) return history;
  const isSameStep = gesture !== undefined && gesture === history.gesture;
  const past = isSameStep ? history.past : [...history.past, history.present];
  return { past, present, future: [], gesture };
}

export function undone<State>(history: History<State>): History<State> {
  const { past, present, future } = history;
  if (past.length === 0) return history;
  return { past: past.slice(0, -1), present: past[past.length - 1], future: [present, ...future] };
}

export function redone<State>(history: History<State>): History<State> {
  const { past, present, future } = history;
  if (future.length === 0) return history;
  return { past: [...past, present], present: future[0], future: future.slice(1) };
}
