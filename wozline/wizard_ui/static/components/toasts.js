import { html, signal } from "/web/ui.js";

const shown = signal(null);
let timer;

export function toast(message, tone) {
  shown.value = { message, tone };
  clearTimeout(timer);
  timer = setTimeout(() => (shown.value = null), 2500 + 40 * message.length);
}

/** Runs an action, and shows what it throws. */
export async function attempt(action) {
  try {
    return await action();
  } catch (error) {
    toast(error.message, "bad");
  }
}

export function Toasts() {
  const { message, tone } = shown.value ?? {};
  return html`<div class="toasts" role="status">${message && html`<p data-tone=${tone}>${message}</p>`}</div>`;
}
