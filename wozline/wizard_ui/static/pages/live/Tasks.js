import { html, Icon, signal } from "/web/ui.js";
import { byTask, catalogue, glossOf } from "../../calls/prompts.js";
import { Button, Key, sounding } from "../../components/index.js";
import { remembered } from "../../shell/preferences.js";
import { session } from "../../shell/session.js";

const COLUMNS = 3;
// In a study that has hotkeys, the prompts without one are mostly the automaton's.
const showsAll = remembered("all-prompts", false);
export const pointedAt = signal(null);

export function Gloss({ prompt }) {
  return glossOf(prompt)
    .split(/\{(\w+)\}/)
    .map((piece, place) => (place % 2 ? html`<span class="slot">${piece}</span>` : piece));
}

function Row({ prompt, call, faded, onPlay, onPreview }) {
  const point = () => (pointedAt.value = prompt);
  return html`<li data-faded=${faded || null} aria-current=${call?.playing.value?.prompt === prompt.name}
    onMouseEnter=${point} onFocusIn=${point}>
    <button class="play" onClick=${() => onPlay(prompt)}>
      ${prompt.hotkey ? html`<${Key} name=${prompt.hotkey} />` : html`<span class="no-key" />`}
      <span class="clip"><${Gloss} prompt=${prompt} /></span>
    </button>
    <button class="preview" tabindex="-1" aria-label="Preview ${prompt.name}" title="Hear it yourself"
      onClick=${() => onPreview(prompt)}>
      <${Icon} name=${sounding.value === prompt.name ? "square" : "volume-2"} />
    </button>
  </li>`;
}

const withKeys = () => catalogue.value.prompts.filter((prompt) => prompt.hotkey);

/** Each task goes under the shortest column, so that all fit on a laptop's screen. */
function intoColumns(tasks) {
  const columns = Array.from({ length: COLUMNS }, () => []);
  const height = (column) => column.reduce((lines, [, prompts]) => lines + 1 + prompts.length, 0);
  for (const task of tasks) columns.toSorted((a, b) => height(a) - height(b))[0].push(task);
  return columns;
}

export function Tasks({ found, ...rest }) {
  const prompts = showsAll.value || !withKeys().length ? catalogue.value.prompts : withKeys();
  const row = (prompt) =>
    html`<${Row} key=${prompt.name} prompt=${prompt} faded=${found && !found.includes(prompt)} ...${rest} />`;
  const group = ([task, members]) =>
    html`<div class="task" key=${task}><h3 class="eyebrow">${task}</h3><ul>${members.map(row)}</ul></div>`;
  return html`<div class="tasks">
    ${intoColumns(byTask(prompts)).map((column) => html`<div>${column.map(group)}</div>`)}
  </div>`;
}

export function Footer() {
  const prompt = pointedAt.value;
  const more = withKeys().length && catalogue.value.prompts.length - withKeys().length;
  return html`<footer class="row">
    <div class="grow">
      ${prompt && html`<p class="clip">${glossOf(prompt)}</p>`}
      <p class="clip muted" lang=${prompt && session.peek().study.language}>
        ${prompt?.text ?? "Point at a prompt to read its exact words."}
      </p>
    </div>
    ${
      more > 0 &&
      html`<${Button} quiet onClick=${() => (showsAll.value = !showsAll.value)}>
      ${showsAll.value ? "Hide" : "Show"} ${more} without a key
    <//>`
    }
  </footer>`;
}
