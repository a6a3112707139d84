// A phone at the foot of a speaker's page, so that their card stays in view while they talk.
import { html, Icon, render, useEffect } from "/web/ui.js";
import { Handset } from "./handset.js";
import { WORDING } from "./wording.js";

const KEYS = [..."1234567890*#"];
const SETTLING = 2000; // milliseconds, in which the station stores a call that has ended
const footer = document.getElementById("handset");
const words = WORDING[document.documentElement.lang] ?? WORDING.en;
const handset = new Handset(footer?.dataset.token);

function call() {
  document.getElementById("next").scrollIntoView();
  handset.call();
}

function Phone() {
  const { active } = handset;
  const state = handset.state.value;
  useEffect(() => {
    // The page then shows the next card.
    if (state === "ended") setTimeout(() => location.reload(), SETTLING);
  }, [state]);
  return html`
    <p role="status" hidden=${["idle", "talking"].includes(state)}>${words[state]} ${handset.problem}</p>
    ${
      state === "talking" &&
      html`<div class="keypad" role="group" aria-label=${words.keypad}>
        ${KEYS.map((key) => html`<button onClick=${() => handset.press(key)}>${key}</button>`)}
      </div>`
    }
    <button class="line ${active ? "hang-up" : ""}" disabled=${state === "ended"}
      onClick=${active ? () => handset.hangUp() : call}>
      <${Icon} name=${active ? "phone-off" : "phone"} />${active ? words.hangUp : words.call}
    </button>`;
}

if (footer) render(html`<${Phone} />`, footer);
