import { html, useRef } from "/web/ui.js";
import { glossOf, preview } from "../../calls/prompts.js";
import { attempt, Button, Dialog, Field, Form, languageName } from "../../components/index.js";
import { api, session } from "../../shell/session.js";
import { refusal } from "./playing.js";

export function SlotDialog({ prompt, suggested, call, onClose }) {
  const { language } = session.peek().study;
  const form = useRef();
  const listen = () => attempt(() => preview(prompt, Object.fromEntries(new FormData(form.current))));
  async function say(slots) {
    if (refusal(call)) return preview(prompt, slots);
    await api("POST", `/calls/${call.id}/prompts`, { prompt: prompt.name, slots, suggested });
    onClose();
  }
  function onKeyDown(event) {
    if (event.key !== "Enter" || !event.shiftKey) return;
    event.preventDefault();
    listen();
  }
  return html`<${Dialog} title=${glossOf(prompt)} onClose=${onClose}>
    <p class="muted" lang=${language}>${prompt.text}</p>
    <${Form} ref=${form} onSubmit=${say} onKeyDown=${onKeyDown}>
      ${prompt.slots.map(
        (slot) => html`<${Field} label=${slot} name=${slot} lang=${language} required autocomplete="off"
          hint="Spoken as you write it: use figures, or ${languageName(language)}." />`,
      )}
      <div class="row end">
        <${Button} icon="volume-2" hotkey="Shift+Enter" onClick=${listen}>Preview<//>
        ${!refusal(call) && html`<${Button} type="submit" tone="accent" hotkey="Enter">Say<//>`}
      </div>
    <//>
  <//>`;
}
