import { clock, html, Icon, render, signal, useEffect, useState } from "/web/ui.js";
import { Handset } from "./handset.js";
import { WORDING } from "./wording.js";

const KEYS = [..."123456789*0#"];
const study = await (await fetch("/phone/about")).json();
const languages = [...navigator.languages.map((tag) => tag.split("-")[0]), study.language, "en"];
const language = languages.find((code) => code in WORDING);
const words = WORDING[language];
const handset = new Handset(location.hash.match(/^#([\w-]{1,128})$/)?.[1]);
const dialled = signal("");

function press(key) {
  if (handset.state.value !== "talking") return;
  handset.press(key);
  dialled.value = (dialled.value + key).slice(-12);
  navigator.vibrate?.(10);
}

function call() {
  dialled.value = "";
  handset.call();
}

function Duration() {
  const [now, setNow] = useState(Date.now());
  useEffect(() => {
    const timer = setInterval(() => setNow(Date.now()), 250);
    return () => clearInterval(timer);
  }, []);
  return html`<span role="timer">${clock((now - handset.answeredAt) / 1000)}</span>`;
}

function Voice() {
  return html`<div class="voice" style=${{ "--level": handset.level.value }}><${Icon} name="audio-lines" /></div>`;
}

function Phone() {
  const { active, muted } = handset;
  const state = handset.state.value;
  const talking = state === "talking";
  return html`<main data-state=${state}>
    <header>
      <${Voice} />
      <h1>${study.name}</h1>
      <p role="status">${talking ? html`<${Duration} />` : words[state]}</p>
      ${handset.problem.value && html`<p class="problem" lang="en">${handset.problem}</p>`}
      <p class="dialled">${dialled}</p>
    </header>
    <div class="keypad" role="group" aria-label=${words.keypad}>
      ${KEYS.map((key) => html`<button disabled=${!talking} onClick=${() => press(key)}>${key}</button>`)}
      <button class="mute" aria-label=${words.mute} aria-pressed=${muted.value} disabled=${!talking}
        onClick=${() => (muted.value = !muted.value)}>
        <${Icon} name=${muted.value ? "mic-off" : "mic"} />
      </button>
      <button class=${active ? "hang-up" : "call"} aria-label=${active ? words.hangUp : words.call}
        onClick=${active ? () => handset.hangUp() : call}>
        <${Icon} name=${active ? "phone-off" : "phone"} />
      </button>
    </div>
  </main>`;
}

document.title = study.name;
document.documentElement.lang = language;
addEventListener("keydown", ({ key, repeat }) => !repeat && KEYS.includes(key) && press(key));
render(html`<${Phone} />`, document.body);
