import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Size } from "../../core/images.js";

/** An element's size. It keeps the last one while the element is hidden. */
export function useSize() {
  const ref = useRef<HTMLDivElement>(null);
  const [size, setSize] = useState<Size>({ width: 0, height: 0 });
  useLayoutEffect(() => {
    const observer = new ResizeObserver(
      ([
        {
          contentRect: { width, height },
        },
      ]) => {
        if (width > 0) setSize({ width, height });
      },
    );
    if (ref.current) observer.observe(ref.current);
    return () => observer.disconnect();
  }, []);
  return [ref, size] as const;
}

/** The value that was last made, which for a moment is that of earlier causes. */
export function useAwaited<Value>(
  make: () => Promise<Value>,
  causes: unknown[],
): Value | undefined {
  const [value, setValue] = useState<Value>();
  useLayoutEffect(() => {
    let isCurrent = true;
    void make().then((made) => isCurrent && setValue(made));
    return () => void (isCurrent = false);
  }, causes);
  return value;
}
