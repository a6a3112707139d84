import { html } from "/web/ui.js";
import { Audit } from "./Audit.js";
import { Rounds } from "./Rounds.js";
import { Speaker } from "./Speaker.js";
import { SpeakerList } from "./SpeakerList.js";

const TABS = [
  ["", "Speakers", SpeakerList],
  ["rounds", "Rounds", Rounds],
  ["audit", "Audit log", Audit],
];

export default function Speakers({ path: [place = ""] }) {
  const View = TABS.find(([name]) => name === place)?.[2] ?? Speaker;
  const tabs = html`<nav class="speaker-tabs" aria-label="Speakers, rounds and audit log">
    ${TABS.map(([name, title]) => html`<a href="#/speakers/${name}" aria-current=${name === place ? "page" : null}>${title}</a>`)}
  </nav>`;
  return html`<${View} key=${place} id=${place} tabs=${tabs} />`;
}
