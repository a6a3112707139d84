import { html } from "/web/ui.js";
import { Tabs } from "../../components/index.js";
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
  const tabs = html`<${Tabs} label="Speakers, rounds and audit log" page="speakers" tabs=${TABS} current=${place} />`;
  return html`<${View} key=${place} id=${place} tabs=${tabs} />`;
}
