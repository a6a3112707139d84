import { html, useState } from "/web/ui.js";
import { dateTime, percent, Table } from "../../components/index.js";
import { ChartPanel, Panel } from "./Chart.js";
import { byDay } from "./days.js";

const AMOUNTS = { speakers: "Speakers", calls: "Calls", turns: "Turns", hours: "Hours of speech" };
const figure = (value) => value.toLocaleString(undefined, { maximumFractionDigits: value < 10 ? 2 : 1 });

function Bar({ amount: { done, quota }, label }) {
  return (
    quota &&
    html`<progress value=${done} max=${quota} aria-label=${label} data-met=${done >= quota || null} />`
  );
}

function Tile({ title, amount, note }) {
  const { done, quota } = amount;
  return html`<section class="card tile" aria-label=${title}>
    <h2 class="eyebrow">${title}</h2>
    <p><strong class="figures">${figure(done)}</strong>${quota && html`<span class="muted"> of ${figure(quota)}</span>`}</p>
    <${Bar} amount=${amount} label="${title} against the quota" />
    <p class="muted small">${[quota ? percent(done / quota) : "No quota", note].filter(Boolean).join(" · ")}</p>
  </section>`;
}

function Overnight({ night, link }) {
  const facts = [
    [night.calls, "calls", {}],
    [night.finished, "finished"],
    [night.speakers, "speakers"],
    [night.turns, "turns"],
    [night.no_consent, "gave no consent", { status: "no-consent" }],
    [night.no_code, "had no valid code", { status: "no-code" }, "warn"],
    [night.interrupted, "were interrupted", { status: "interrupted" }, "bad"],
    [night.bad_audio, "had bad audio", { audio: "bad" }, "warn"],
    [night.unrecognised_turns, "turns wait for recognition", null, "warn"],
  ];
  return html`<${Panel} wide title="Overnight" about="${dateTime(night.start)} to ${dateTime(night.end)}">
    <ul class="facts">
      ${facts.map(
        ([number, words, filter, tone]) => html`<li data-tone=${number ? tone : null}>
          <strong class="figures">${figure(number)}</strong>
          ${number && filter ? html`<a href=${link({ overnight: true, ...filter })}>${words}</a>` : html`<span class="muted">${words}</span>`}
        </li>`,
      )}
    </ul>
  <//>`;
}

function Growth({ amounts }) {
  const [name, setName] = useState("calls");
  const { labels, values } = byDay(amounts.days);
  const { quota } = amounts[name];
  let sum = 0;
  const series = [
    { name: AMOUNTS[name], values: values((day) => day[name], 0).map((more) => (sum += more)) },
  ];
  if (quota) series.push({ name: "Quota", values: labels.map(() => quota), colour: "muted", dashed: true });
  const choice = html`<select class="control" aria-label="Amount" value=${name} onChange=${({ target }) => setName(target.value)}>
    ${Object.entries(AMOUNTS).map(([value, title]) => html`<option value=${value}>${title}</option>`)}
  </select>`;
  return html`<${ChartPanel} title="Collected so far" actions=${choice} chart=${{ labels, series }} />`;
}

function Daily({ days }) {
  const { labels, values } = byDay(days);
  const series = [
    { name: "With a wizard", values: values((day) => day.assisted, 0) },
    { name: "Automated", values: values((day) => day.calls - day.assisted, 0), colour: "line-strong" },
  ];
  return html`<${ChartPanel} title="Calls a day" chart=${{ type: "bar", labels, series }} />`;
}

function Groups({ attribute, groups }) {
  const against = (name, title) => ({
    title,
    class: "number",
    cell: ({ [name]: amount }) =>
      html`${figure(amount.done)}${amount.quota && html`<span class="muted"> of ${figure(amount.quota)}</span>`}
        <${Bar} amount=${amount} label="${title} against the quota" />`,
  });
  const columns = [
    { title: "Group", cell: ({ group }) => group ?? html`<em class="muted">any other</em>` },
    { title: "Listed", class: "number", cell: ({ listed }) => figure(listed) },
    ...Object.entries({ ...AMOUNTS, hours: "Hours" }).map((amount) => against(...amount)),
  ];
  return html`<${Panel} title="By ${attribute}"><${Table} columns=${columns} rows=${groups} rowKey="group" /><//>`;
}

export function Progress({ amounts, overnight, link }) {
  const notes = {
    speakers: `${figure(amounts.listed_speakers)} listed`,
    calls: amounts.guest_calls && `${figure(amounts.guest_calls)} by guests`,
  };
  return html`<div class="tiles">
      ${Object.entries(AMOUNTS).map(([name, title]) => html`<${Tile} title=${title} amount=${amounts[name]} note=${notes[name]} />`)}
    </div>
    <div class="panels">
      <${Overnight} night=${overnight} link=${link} />
      <${Growth} amounts=${amounts} />
      <${Daily} days=${amounts.days} />
      ${Object.entries(amounts.attributes).map(([attribute, groups]) => html`<${Groups} attribute=${attribute} groups=${groups} />`)}
    </div>`;
}
