import { useLayoutEffect, useMemo, useRef } from "/web/ui.js";

const FIELDS = "input, textarea, select, audio";
const RUN_ON_MILLISECONDS = 1000;
const layers = [];
let typedAt = Number.NEGATIVE_INFINITY;

/**
 * Binds { key: action } while its component is shown. Keys are named as by `event.key`, with "Shift+"
 * before those that are no character. An action that returns false leaves the key to components shown later.
 */
export function useKeys(bindings) {
  const layer = useRef();
  layer.current = bindings;
  // Joining while rendering puts a component before those inside it, which effects would not.
  useMemo(() => layers.push(layer), []);
  useLayoutEffect(() => () => layers.splice(layers.indexOf(layer), 1), []);
}

/** Gives the keyboard back to the hotkeys. */
export function leaveField() {
  typedAt = Number.NEGATIVE_INFINITY;
  document.activeElement?.blur();
}

/** For onMouseDown: a clicked button takes no focus, so typing goes on and Space does not click it again. */
export function keepFocus(event) {
  if (event.target.closest("button") && !event.target.closest("dialog")) event.preventDefault();
}

function nameOf({ key, shiftKey }) {
  if (key.length > 1) return shiftKey ? `Shift+${key}` : key;
  // Caps Lock must not turn one prompt into another.
  return shiftKey ? key.toUpperCase() : key.toLowerCase();
}

function dispatch(event) {
  const { key, target, timeStamp } = event;
  if (!key || event.isComposing) return;
  // Someone whose field vanished under their fingers is still typing.
  if (target.closest(FIELDS) || timeStamp - typedAt < RUN_ON_MILLISECONDS) {
    typedAt = key === "Escape" || key === "Enter" ? Number.NEGATIVE_INFINITY : timeStamp;
    return;
  }
  const modified = (event.ctrlKey || event.metaKey || event.altKey) && !event.getModifierState("AltGraph");
  const activates = (key === "Enter" || key === " ") && target.closest("button, a, summary");
  if (modified || activates || event.defaultPrevented || document.querySelector("dialog[open]")) return;
  if (event.repeat && !key.startsWith("Arrow")) return;
  const name = nameOf(event);
  if (layers.some(({ current }) => current[name] && current[name]() !== false)) event.preventDefault();
}

// Capturing sees the key before a field's own handler has moved the focus.
addEventListener("keydown", dispatch, { capture: true });
addEventListener("pointerdown", () => {
  typedAt = Number.NEGATIVE_INFINITY;
});
