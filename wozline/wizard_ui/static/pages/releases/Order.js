import { html } from "/web/ui.js";
import { Button, Dialog, Field, Form } from "../../components/index.js";
import { api } from "../../shell/session.js";

/** Asks for a release, which has a name and any formats, or for an export in one format. */
export function Order({ isRelease, formats, onStarted, onClose }) {
  function start({ name, format, include_unreviewed, include_pilot, ...ticked }) {
    const choices = {
      include_unreviewed: Boolean(include_unreviewed),
      include_pilot: Boolean(include_pilot),
    };
    const order = { name, formats: isRelease ? Object.keys(ticked) : [format], ...choices };
    return api("POST", isRelease ? "/releases" : "/exports", order).then(onStarted);
  }
  return html`<${Dialog} wide title=${isRelease ? "Make a release" : "Export"} onClose=${onClose}>
    <${Form} onSubmit=${start}>
      ${isRelease && html`<${Field} label="Name" name="name" required maxlength="64" autocomplete="off" hint="Such as 1.0. It is never used again." />`}
      <fieldset class="release-formats">
        <legend>${isRelease ? "Formats (with none ticked, eutrans and lcstar)" : "Format"}</legend>
        ${Object.entries(formats).map(
          ([format, description]) => html`<label class="row">
            <input type=${isRelease ? "checkbox" : "radio"} name=${isRelease ? format : "format"} value=${format} required=${!isRelease} />
            <code>${format}</code><span class="muted">${description}</span>
          </label>`,
        )}
      </fieldset>
      <label class="row"><input type="checkbox" name="include_unreviewed" />Also text that no one has reviewed</label>
      <label class="row"><input type="checkbox" name="include_pilot" />Also pilot calls</label>
      <div class="row end"><${Button} type="submit" tone="accent">${isRelease ? "Check and freeze" : "Write the export"}<//></div>
    <//>
  <//>`;
}
