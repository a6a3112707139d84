import { clock, html, Icon, useLayoutEffect, useMemo, useRef } from "/web/ui.js";
import { useKeys } from "../components/index.js";
import { findPrompt, glossOf } from "./prompts.js";
import { TurnCard } from "./TurnCard.js";

const BLOCK = 50; // lines

export const ENDINGS = {
  dialog: "The dialog came to its end",
  caller: "The caller hung up",
  wizard: "The wizard hung up",
  "time-limit": "The call reached its time limit",
  "no-code": "The caller gave no valid code",
  interrupted: "The call was interrupted",
};
const HANDOVERS = {
  "handed-back": "Handed to the automaton",
  disconnected: "The wizard's browser was gone, so the automaton took over",
  idle: "The wizard was silent too long, so the automaton took over",
  finished: "The automaton says farewell",
  unclaimed: "Nobody took the call, so the automaton has it",
  "time-limit": "Time is up, so the automaton closes the call",
};
const REMARKS = {
  consented: () => "Consent given",
  key: ({ pressed }) => `Pressed ${pressed}`,
  closed: ({ ending }) => ENDINGS[ending],
  handled: ({ wizard, reason }) =>
    HANDOVERS[reason] ?? (reason === "taken" ? `${wizard} took the call` : `Passed to ${wizard}`),
};

function Said({ entry }) {
  const prompt = findPrompt(entry.prompt);
  // The gloss is true only of the wording that it was written for.
  const text = prompt?.text === entry.text ? glossOf(prompt) : entry.text;
  return html`<li class="said" title=${entry.text}>
    <time>${clock(entry.at)}</time>
    <p>
      <span role="img" aria-label=${entry.wizard ?? "Automaton"}><${Icon} name=${entry.wizard ? "headset" : "bot"} /></span>
      <span>${text}${entry.cut.value && html` <em>cut short</em>`}</span>
    </p>
  </li>`;
}

function draw(call, item, everyLanguage) {
  const { key } = item;
  if (item.kind === "turn")
    return html`<${TurnCard} key=${key} call=${call} turn=${item} everyLanguage=${everyLanguage} />`;
  if (item.kind === "prompt") return html`<${Said} key=${key} entry=${item} />`;
  return html`<li key=${key} class="remark">${REMARKS[item.kind](item)}</li>`;
}

/** Keeps the newest line in sight, unless the reader has scrolled back or is typing. */
function useFollowing(enabled) {
  const scroller = useRef();
  useLayoutEffect(() => {
    if (!enabled) return;
    const pane = scroller.current;
    let slack = 0;
    const observer = new ResizeObserver(() => {
      const wasAtEnd = slack - pane.scrollTop < 80;
      slack = pane.scrollHeight - pane.clientHeight;
      if (wasAtEnd && !pane.querySelector("textarea:focus")) pane.scrollTop = slack;
    });
    observer.observe(pane);
    observer.observe(pane.firstElementChild);
    return () => observer.disconnect();
  }, [enabled]);
  return scroller;
}

/** Give it the call's id as its key. */
export function Conversation({ call, everyLanguage = false }) {
  const scroller = useFollowing(!call.summary);
  // A line that is drawn from the same object is skipped, and so is a block of lines that is out of sight.
  const drawn = useMemo(() => new WeakMap(), []);
  const lines = call.items.value.map(
    (item) => drawn.get(item) ?? drawn.set(item, draw(call, item, everyLanguage)).get(item),
  );
  const blocks = Array.from({ length: Math.ceil(lines.length / BLOCK) }, (_, place) =>
    lines.slice(place * BLOCK, (place + 1) * BLOCK),
  );
  function step(by) {
    const turns = call.items.value.filter((item) => item.kind === "turn" && item.end.value !== null);
    call.selected.value = turns[turns.indexOf(call.selected.value) + by] ?? call.selected.value;
  }
  useKeys({ ArrowUp: () => step(-1), ArrowDown: () => step(1) });
  return html`<div class="conversation" ref=${scroller} role="log" aria-label="Conversation" tabindex="0">
    <div>${blocks.map((block) => html`<ol>${block}</ol>`)}</div>
  </div>`;
}
