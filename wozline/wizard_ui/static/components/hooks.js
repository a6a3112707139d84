import { useEffect, useState } from "/web/ui.js";

/** Runs `load` whenever `inputs` change. The last data stays meanwhile, and a late answer is dropped. */
export function useResource(load, inputs = []) {
  const [state, setState] = useState({});
  const [round, setRound] = useState(0);
  useEffect(() => {
    let wanted = true;
    load().then(
      (data) => wanted && setState({ data }),
      (error) => wanted && setState(({ data }) => ({ data, error: error.message })),
    );
    return () => {
      wanted = false;
    };
  }, [...inputs, round]);
  return { ...state, reload: () => setRound((last) => last + 1) };
}

/** The value, once it has stopped changing for a moment. */
export function useSettled(value, milliseconds = 250) {
  const [settled, settle] = useState(value);
  useEffect(() => {
    const timer = setTimeout(() => settle(value), milliseconds);
    return () => clearTimeout(timer);
  }, [value, milliseconds]);
  return settled;
}

/** `action` is that of the first rendering. */
export function useEvery(milliseconds, action) {
  useEffect(() => {
    const timer = setInterval(action, milliseconds);
    return () => clearInterval(timer);
  }, [milliseconds]);
}

/** Renders its component again at this interval. */
export function useNow(milliseconds) {
  const [, tick] = useState(0);
  useEvery(milliseconds, () => tick((ticks) => ticks + 1));
}
