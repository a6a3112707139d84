import { html, useId, useState } from "/web/ui.js";
import { Notice } from "./basics.js";

/** A labelled control; `as` is input, select or textarea. */
export function Field({ label, hint, as = "input", children, ...rest }) {
  const id = useId();
  return html`<div class="field">
    <label for=${id}>${label}</label>
    <${as} id=${id} class="control" aria-describedby=${hint && `${id}-hint`} ...${rest}>${children}<//>
    ${hint && html`<span id="${id}-hint" class="muted small">${hint}</span>`}
  </div>`;
}

/** Gives `onSubmit` the named controls' values, one submission at a time, and shows what it throws. */
export function Form({ onSubmit, children, ...rest }) {
  const [{ busy, error }, setState] = useState({});
  async function submit(event) {
    event.preventDefault();
    if (busy) return;
    setState({ busy: true });
    try {
      await onSubmit(Object.fromEntries(new FormData(event.target)));
      setState({});
    } catch (failure) {
      setState({ error: failure.message });
    }
  }
  return html`<form class="stack" aria-busy=${Boolean(busy)} onSubmit=${submit} ...${rest}>
    ${children}${error && html`<${Notice} tone="bad">${error}<//>`}
  </form>`;
}
