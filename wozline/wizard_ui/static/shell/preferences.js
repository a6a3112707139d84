import { effect, signal } from "/web/ui.js";

/** A signal that outlasts a reload. */
export function remembered(name, initial, storage = localStorage) {
  const kept = signal(JSON.parse(storage.getItem(name)) ?? initial);
  effect(() => storage.setItem(name, JSON.stringify(kept.value)));
  return kept;
}

export const theme = remembered("theme", "system");

effect(() => {
  document.documentElement.dataset.theme = theme.value;
});
