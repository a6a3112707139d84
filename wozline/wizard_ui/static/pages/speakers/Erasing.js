import { html, useState } from "/web/ui.js";
import { Button, count, Dialog, Field, Form, Notice } from "../../components/index.js";
import { api } from "../../shell/session.js";

export const lookUp = async (subject) => ({
  subject,
  ...(await api("GET", `/erasures?${new URLSearchParams({ subject })}`)),
});

function Outcome({ calls, models, releases }) {
  return html`<p role="status"><strong>Erased, with ${count(calls.length, "call")}.</strong></p>
    ${models.length > 0 && html`<p>These models had learned from them, and are retired: ${models.join(", ")}.</p>`}
    ${
      releases.length > 0
        ? html`<${Notice}>${["These held some of the calls. Withdraw them, and every copy:", ...releases].join("\n")}<//>`
        : html`<p>No release or export held them.</p>`
    }`;
}

/** `found` is what `lookUp` gave. Without it, the dialog first asks for a guest's reference. */
export function Erasing({ found: given, onClose }) {
  const [found, setFound] = useState(given);
  const [erased, setErased] = useState(null);
  const close = () => onClose(Boolean(erased));
  function step() {
    if (erased) return html`<${Outcome} ...${erased} /><${Button} tone="accent" onClick=${close}>Done<//>`;
    if (found) {
      return html`<${Form} key="confirm" onSubmit=${() => api("POST", "/erasures", { subject: found.subject }).then(setErased)}>
        <p>Erase <strong>${found.description}</strong>?</p>
        <p class="muted">Audio, texts, notes and translation memory go, and models that learned from them. This cannot be undone.</p>
        <${Button} type="submit" tone="bad" icon="trash-2">Erase for good<//>
      <//>`;
    }
    return html`<${Form} key="find" onSubmit=${({ subject }) => lookUp(subject).then(setFound)}>
      <${Field} label="Reference" name="subject" required autocomplete="off"
        hint="The nine digits that the guest was read. A call's id will do too." />
      <${Button} type="submit" tone="accent">Find the call<//>
    <//>`;
  }
  return html`<${Dialog} title="Erase" onClose=${close}><div class="stack speaker-dialog">${step()}</div><//>`;
}
