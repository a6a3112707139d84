import { html, useEffect } from "/web/ui.js";
import { byTask, catalogue, findPrompt, glossOf, loadPrompts } from "../../calls/prompts.js";
import { attempt, Button, Key, Notice } from "../../components/index.js";
import { Editor } from "./Editor.js";

const NEW = "+";

export default function Studio({ path: [name] }) {
  const { prompts, fault } = catalogue.value;
  useEffect(() => void attempt(loadPrompts), []);
  const open = name === NEW ? null : (findPrompt(name) ?? prompts[0]);
  return html`<div class="studio">
    <nav aria-label="Prompts">
      <header class="row">
        <h1 class="grow">Prompt studio</h1>
        <${Button} icon="plus" onClick=${() => (location.hash = `#/studio/${NEW}`)}>New<//>
      </header>
      <div class="list">
        ${byTask(prompts).map(
          ([task, members]) => html`<h2 class="eyebrow">${task}</h2>
            ${members.map(
              (
                prompt,
              ) => html`<a class="row" href="#/studio/${prompt.name}" aria-current=${prompt === open ? "page" : null}>
                <span class="grow clip">${glossOf(prompt)}</span>${prompt.hotkey && html`<${Key} name=${prompt.hotkey} />`}
              </a>`,
            )}`,
        )}
      </div>
    </nav>
    <div class="workbench">
      ${fault && html`<${Notice} tone="bad">Nothing can be saved until this is mended: ${fault}<//>`}
      ${open !== undefined && html`<${Editor} key=${open?.name ?? NEW} prompt=${open} />`}
    </div>
  </div>`;
}
