import { html, Icon, useRef, useState } from "/web/ui.js";
import { order } from "../../calls/desk.js";
import { catalogue, preview } from "../../calls/prompts.js";
import { attempt, Key, leaveField, toast, useKeys } from "../../components/index.js";
import { refusal } from "./playing.js";
import { SlotDialog } from "./SlotDialog.js";
import { search } from "./search.js";
import { PLACES, useSuggestions } from "./suggestions.js";
import { Footer, Gloss, pointedAt, Tasks } from "./Tasks.js";

/** `offer` is a ref, in which the board finds the suggestion without being drawn again for each. */
function Shortlist({ call, found, place: foundPlace, offer, onPlay }) {
  const { likely, suggested } = useSuggestions(call);
  offer.current = suggested?.name;
  const prompts = found?.slice(0, PLACES) ?? likely;
  const chosen = found ? foundPlace : prompts.indexOf(suggested);
  function accept() {
    if (suggested) return onPlay(suggested);
    return call?.mine ? toast("There is no suggestion yet. Press a prompt's own key.") : false;
  }
  useKeys({ " ": accept });
  return html`<div class="shortlist" role="group" aria-label=${found ? "Prompts found" : "Likely next"}>
    ${prompts.map(
      (prompt, place) => html`<button key=${prompt.name} class="card" aria-current=${place === chosen}
        onClick=${() => onPlay(prompt)} onMouseEnter=${() => (pointedAt.value = prompt)}>
        <span class="words"><${Gloss} prompt=${prompt} /></span>
        <span class="row">
          ${prompt.hotkey && html`<${Key} name=${prompt.hotkey} />`}
          ${place === chosen && html`<${Key} name=${found ? "Enter" : " "} />`}
        </span>
      </button>`,
    )}
    ${!prompts.length && html`<p class="muted">${found ? "No prompt has these words." : "During a call, the likely next prompts appear here."}</p>`}
  </div>`;
}

export function PromptBoard({ call }) {
  const { prompts } = catalogue.value;
  const [query, setQuery] = useState("");
  const [chosen, choose] = useState(0);
  const [filling, fill] = useState(null);
  const input = useRef();
  const offer = useRef();
  const found = query.trim() ? search(prompts, query) : null;

  const listen = (prompt) => (prompt.slots.length ? fill({ prompt }) : attempt(() => preview(prompt)));
  function play(prompt) {
    if (refusal(call)) return toast(refusal(call));
    const suggested = offer.current;
    if (prompt.slots.length) fill({ prompt, suggested });
    else order("play", call, { prompt: prompt.name, suggested });
  }
  function click(prompt) {
    (call?.live ? play : listen)(prompt);
    if (document.activeElement === input.current) leaveField();
  }
  function look(text) {
    setQuery(text);
    choose(0);
  }
  function onKeyDown(event) {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    const places = Math.min(PLACES, found?.length ?? 0);
    if (step && places) choose((chosen + step + places) % places);
    else if (event.key === "Enter" && places) (event.shiftKey ? listen : click)(found[chosen]);
    else if (event.key === "Escape") leaveField();
    else return;
    event.preventDefault();
  }
  const hotkeys = prompts
    .filter((prompt) => prompt.hotkey)
    .map((prompt) => [prompt.hotkey, () => play(prompt)]);
  useKeys({ ...Object.fromEntries(hotkeys), "/": () => input.current.focus() });

  return html`<section class="board" aria-label="Prompts">
    <header class="row">
      <h2 class="eyebrow grow">${found ? `${found.length} found` : "Likely next"}</h2>
      <div class="entry">
        <${Icon} name="search" />
        <input ref=${input} aria-label="Search prompts" placeholder="Search prompts" autocomplete="off" value=${query}
          onInput=${(event) => look(event.target.value)} onKeyDown=${onKeyDown} onBlur=${() => look("")} />
        <${Key} name="/" />
      </div>
    </header>
    <${Shortlist} call=${call} found=${found} place=${chosen} offer=${offer} onPlay=${click} />
    <${Tasks} call=${call} found=${found} onPlay=${click} onPreview=${listen} />
    <${Footer} />
    ${filling && html`<${SlotDialog} ...${filling} call=${call} onClose=${() => fill(null)} />`}
  </section>`;
}
