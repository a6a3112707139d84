import { html, useState } from "/web/ui.js";
import {
  attempt,
  Badge,
  Button,
  dateTime,
  Empty,
  Page,
  Table,
  useResource,
  useSettled,
} from "../../components/index.js";
import { api } from "../../shell/session.js";

const ABOUT =
  "A validated translation comes first when its sentence is said again. Revoke one that is wrong.";

function Text({ language, children }) {
  return html`<span class="memory-text"><span class="eyebrow">${language}</span><span lang=${language}>${children}</span></span>`;
}

export default function Memory() {
  const [filter, setFilter] = useState({ search: "", revoked: false, offset: 0 });
  const query = useSettled(new URLSearchParams(filter).toString(), 150);
  const { data, error, reload } = useResource(() => api("GET", `/memory?${query}`), [query]);
  const change = (changes) => setFilter({ ...filter, offset: 0, ...changes });
  const revoke = (entry) => attempt(() => api("DELETE", `/memory/${entry.id}`).then(reload));
  const columns = [
    {
      title: "Said",
      class: "wide",
      cell: (entry) => html`<${Text} language=${entry.source_language}>${entry.source}<//>`,
    },
    {
      title: "Translation",
      class: "wide",
      cell: (entry) => html`<${Text} language=${entry.target_language}>${entry.target}<//>`,
    },
    { title: "By", cell: (entry) => entry.author },
    {
      title: "When",
      cell: (entry) => html`<a href="#/calls/${entry.call}">${dateTime(entry.created_at)}</a>`,
    },
    {
      title: "Use",
      cell: (entry) =>
        entry.revoked_at
          ? html`<${Badge}>revoked by ${entry.revoked_by}<//>`
          : html`<${Button} quiet tone="bad" icon="x" onClick=${() => revoke(entry)}>Revoke<//>`,
    },
  ];
  const actions = html`
    <label class="row"><input type="checkbox" onChange=${(event) => change({ revoked: event.target.checked })} />Show revoked</label>
    <input class="control memory-search" type="search" aria-label="Search" placeholder="Search" maxlength="200"
      onInput=${(event) => change({ search: event.target.value })} />`;
  return html`<${Page} title="Translation memory" about=${ABOUT} actions=${actions} error=${error}>
    ${data?.entries.length > 0 && html`<${Table} columns=${columns} rows=${data.entries} rowKey="id" />`}
    ${data?.entries.length === 0 && html`<${Empty} icon="languages" title=${filter.search ? "Nothing matches" : "Nothing is remembered yet"} />`}
    <div class="row end">
      ${filter.offset > 0 && html`<${Button} onClick=${() => change({})}>Newest<//>`}
      ${data?.next && html`<${Button} icon="chevron-right" onClick=${() => change({ offset: data.next })}>Older<//>`}
    </div>
  <//>`;
}
