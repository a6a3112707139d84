import { html, signal, useLayoutEffect } from "/web/ui.js";
import { Button } from "./basics.js";
import { Dialog } from "./Dialog.js";

const holders = new Set();
const asked = signal(null); // what leaves the page, once its user agrees

/** While `dirty`, leaving the page or closing the tab asks first. */
export function useUnsaved(dirty) {
  useLayoutEffect(() => {
    if (!dirty) return;
    const holder = Symbol();
    holders.add(holder);
    return () => holders.delete(holder);
  }, [dirty]);
}

export function leaveWhenAgreed(leave) {
  if (holders.size) asked.value = leave;
  else leave();
}

/** The browser's own `confirm` would freeze the tab, and a frozen tab loses its call. */
export function LeavingDialog() {
  const leave = asked.value;
  const close = () => (asked.value = null);
  function discard() {
    close();
    leave();
  }
  if (!leave) return null;
  return html`<${Dialog} title="Leave without saving?" onClose=${close}>
    <p class="muted">What you changed here is not saved yet.</p>
    <div class="row end">
      <${Button} onClick=${close}>Stay<//>
      <${Button} tone="bad" onClick=${discard}>Discard and leave<//>
    </div>
  <//>`;
}

addEventListener("beforeunload", (event) => {
  if (holders.size) event.preventDefault();
});
