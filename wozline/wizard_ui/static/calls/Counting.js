import { html, useEffect } from "/web/ui.js";
import { count, Notice } from "../components/index.js";

const AGAIN_MILLISECONDS = 50;

/** After a large import, the console tallies some more calls each time that it is asked. */
export function Counting({ answer, onAskAgain }) {
  useEffect(() => {
    if (!answer?.uncounted) return;
    const timer = setTimeout(onAskAgain, AGAIN_MILLISECONDS);
    return () => clearTimeout(timer);
  }, [answer]);
  if (!answer?.uncounted) return null;
  return html`<${Notice}>Still counting ${count(answer.uncounted, "call")}, so this is not complete yet.<//>`;
}
