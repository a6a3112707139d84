import { html, useState } from "/web/ui.js";
import { byTask, catalogue, findPrompt, loadPrompts } from "../../calls/prompts.js";
import {
  Button,
  Dialog,
  Field,
  Form,
  languageName,
  Notice,
  toast,
  useUnsaved,
} from "../../components/index.js";
import { replaceRoute } from "../../shell/route.js";
import { api, session } from "../../shell/session.js";
import { Takes } from "./Takes.js";

const BLANK = { name: "", text: "", gloss: {}, task: "general", hotkey: null, version: null };

const base64 = (bytes) => btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));

function RemoveDialog({ name, onClose }) {
  async function remove() {
    await api("DELETE", `/prompts/${name}`);
    await loadPrompts();
    replaceRoute("studio");
  }
  return html`<${Dialog} title="Remove “${name}”?" onClose=${onClose}>
    <p class="muted">Its audio file stays in the study's folder, and old calls keep what was played.</p>
    <${Form} onSubmit=${remove}><${Button} type="submit" tone="bad">Remove<//><//>
  <//>`;
}

/** With no `prompt`, it makes a new one. */
export function Editor({ prompt }) {
  const { language, wizard_language } = session.peek().study;
  const [start, setStart] = useState(prompt ?? BLANK);
  const [text, setText] = useState(start.text);
  const [take, setTake] = useState(null);
  const [removing, setRemoving] = useState(false);
  const [edited, setEdited] = useState(false);
  useUnsaved(edited || take !== null);
  const hasSlots = /\{\w+\}/.test(text);

  async function save({ name = start.name, gloss, task, hotkey, following }) {
    if (!hasSlots && !take && !start.seconds)
      throw new Error("Record, upload or synthesise its audio first.");
    const settings = {
      text: text.trim(),
      gloss: { ...start.gloss, [wizard_language]: gloss?.trim() || undefined },
      task,
      hotkey: hotkey || null,
      // biome-ignore lint/suspicious/noThenProperty: prompts.toml names it so, and it is no function
      then: following.split(/[\s,]+/).filter(Boolean),
    };
    await api("PUT", `/prompts/${name}`, {
      prompt: settings,
      take: take && base64(take),
      seen: start.version,
    });
    await loadPrompts();
    setStart(findPrompt(name));
    setTake(null);
    setEdited(false);
    replaceRoute("studio", name);
    toast("Saved. The next call will use it.");
  }

  return html`<${Form} onSubmit=${save} onInput=${({ target }) => target.type !== "file" && setEdited(true)}>
    <h2>${prompt ? prompt.name : "New prompt"}</h2>
    ${
      !prompt &&
      html`<${Field} label="Name" name="name" required pattern="[a-z0-9][a-z0-9_\\-]*" maxlength="64"
        hint="Small letters, digits and hyphens." />`
    }
    <${Field} as="textarea" label="What the caller hears, in ${languageName(language)}" rows="3" required lang=${language}
      hint="Write a slot as {date}: the wizard fills it in, and the study's voice speaks the prompt."
      value=${text} onInput=${(event) => setText(event.target.value)} />
    ${!hasSlots && html`<${Takes} prompt=${start} text=${text} take=${take} onTake=${setTake} />`}
    ${
      !hasSlots &&
      !take &&
      start.seconds > 0 &&
      text !== start.text &&
      html`<${Notice}>The text has changed and the audio has not. Calls store the text as what was said.<//>`
    }
    ${
      language !== wizard_language &&
      html`<${Field} label="Gloss for the wizard, in ${languageName(wizard_language)}" name="gloss"
        defaultValue=${start.gloss[wizard_language]} />`
    }
    <div class="settings">
      <${Field} label="Task" name="task" list="tasks" required defaultValue=${start.task} />
      <${Field} label="Hotkey" name="hotkey" maxlength="1" pattern="[A-Za-z0-9]" defaultValue=${start.hotkey} />
      <${Field} label="Likely next prompts" name="following" placeholder="Their names, with commas"
        defaultValue=${start.then?.join(", ")} />
    </div>
    <datalist id="tasks">${byTask(catalogue.value.prompts).map(([task]) => html`<option value=${task} />`)}</datalist>
    <div class="row end">
      ${prompt && html`<${Button} quiet tone="bad" icon="trash-2" onClick=${() => setRemoving(true)}>Remove<//>`}
      <${Button} type="submit" tone="accent">Save<//>
    </div>
  <//>
  ${removing && html`<${RemoveDialog} name=${start.name} onClose=${() => setRemoving(false)} />`}`;
}
