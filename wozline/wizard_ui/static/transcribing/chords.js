import { html, useLayoutEffect, useRef } from "/web/ui.js";
import { attempt, Button } from "../components/index.js";

function nameOf({ key, code, ctrlKey, metaKey, altKey, shiftKey }) {
  // With Alt, a Mac reports a symbol in the letter's place, and some layouts need Shift for digits.
  const own = /^([a-z]|\w{2,})$/i.test(key) && key !== "Dead" ? key : code.replace(/^(Key|Digit)/, "");
  const held = [(ctrlKey || metaKey) && "Ctrl", altKey && "Alt", shiftKey && "Shift"];
  return [...held.filter(Boolean), own.length === 1 ? own.toUpperCase() : own].join("+");
}

/** Keys that work while typing. An action is { label, key, run }, and may have an `icon`, or be `on`. */
export function useChords(actions) {
  const bound = useRef();
  bound.current = actions;
  useLayoutEffect(() => {
    function press(event) {
      if (!event.key || event.isComposing || document.querySelector("dialog[open]")) return;
      const name = nameOf(event);
      const action = bound.current.find(({ key }) => key === name);
      if (!action || (name === "Enter" && event.target.closest("button, a, summary"))) return;
      event.preventDefault();
      // A key that is held down must not save turn after turn.
      if (!event.repeat) attempt(action.run);
    }
    addEventListener("keydown", press);
    return () => removeEventListener("keydown", press);
  }, []);
}

export const keyCap = (key) => key.replace("ArrowUp", "↑").replace("ArrowDown", "↓").replace("Escape", "Esc");

/** Shows its `text`, if it has any, and otherwise only its icon. */
export function ActionButton({ action: { label, key, run, icon, text, on, disabled }, ...rest }) {
  return html`<${Button} quiet icon=${icon} aria-label=${text ? null : label} title="${label} (${keyCap(key)})"
    aria-pressed=${on} aria-keyshortcuts=${key.replace("Ctrl", "Control")} disabled=${disabled}
    onClick=${() => attempt(run)} ...${rest}>${text}<//>`;
}
