import { useEffect, useRef, useState } from "/web/ui.js";
import { api } from "../shell/session.js";

/**
 * What the server makes of unsaved text: { language, texts, labels }. One request is under way at a time.
 * While the markup is broken the last sound preview stays, with a `fault`. `first` is that of the first text.
 */
export function usePreview(unsaved, first) {
  const [preview, setPreview] = useState(first ?? { written: "", acoustic: "" });
  const wanted = JSON.stringify(unsaved);
  const state = useRef({ asked: first && wanted, busy: false }).current;
  state.wanted = wanted;

  async function catchUp() {
    state.busy = true;
    while (state.asked !== state.wanted) {
      state.asked = state.wanted;
      const answer = await api("POST", "/desk/previews", JSON.parse(state.asked)).catch(() => null);
      if (answer) setPreview((last) => (answer.fault ? { ...last, ...answer } : answer));
    }
    state.busy = false;
  }
  useEffect(() => {
    if (!state.busy) catchUp();
  }, [wanted]);
  return preview;
}
