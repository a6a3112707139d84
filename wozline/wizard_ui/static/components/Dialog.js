import { html, useLayoutEffect, useRef } from "/web/ui.js";
import { Button } from "./basics.js";

/** Modal for as long as it is rendered. Hotkeys rest meanwhile. */
export function Dialog({ title, onClose, wide, children }) {
  const dialog = useRef();
  useLayoutEffect(() => {
    const element = dialog.current;
    element.showModal();
    return () => element.close();
  }, []);
  return html`<dialog ref=${dialog} class=${wide ? "wide" : null} aria-label=${title} onCancel=${onClose}>
    <h2>${title}</h2>
    ${children}
    <div class="dismiss"><${Button} quiet icon="x" label="Close" onClick=${onClose} /></div>
  </dialog>`;
}
