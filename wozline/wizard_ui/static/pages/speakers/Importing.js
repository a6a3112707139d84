import { html, useState } from "/web/ui.js";
import { Button, Dialog, Field, Form, Notice } from "../../components/index.js";
import { api } from "../../shell/session.js";

const USES = { attribute: "Exported with the corpus", private: "Kept private", dropped: "Not kept" };
const HINT =
  "CSV or xlsx, with a column headed “name” and any others. Importing it again adds nobody twice. " +
  "From then on, callers need their code.";

function Outcome({ added, updated, unchanged, columns, notices }) {
  const having = (use) => Object.keys(columns).filter((column) => columns[column] === use);
  return html`<p role="status"><strong>${added} added, ${updated} updated, ${unchanged} unchanged.</strong></p>
    <dl class="speaker-facts">
      ${Object.entries(USES).map(([use, words]) => html`<dt>${words}</dt><dd>${having(use).join(", ") || "none"}</dd>`)}
    </dl>
    ${notices.length > 0 && html`<${Notice}>${notices.join("\n")}<//>`}`;
}

export function Importing({ onClose }) {
  const [outcome, setOutcome] = useState(null);
  async function send({ file, namesakes }) {
    const query = new URLSearchParams({ file: file.name, ...(namesakes && { namesakes }) });
    setOutcome(await api("POST", `/speakers?${query}`, file));
  }
  const form = html`<${Form} onSubmit=${send}>
    <${Field} label="Spreadsheet" name="file" type="file" accept=".csv,.tsv,.txt,.xlsx" required hint=${HINT} />
    <${Field} label="Namesakes: a row that is like a known speaker, and yet differs" name="namesakes" as="select">
      <option value="">Stop if it is unclear</option>
      <option value="same">Is the same person, corrected</option>
      <option value="different">Is a different person</option>
    <//>
    <${Button} type="submit" tone="accent">Import<//>
  <//>`;
  const done = html`<${Outcome} ...${outcome} /><${Button} tone="accent" onClick=${onClose}>Done<//>`;
  return html`<${Dialog} wide title="Import a list of speakers" onClose=${onClose}>
    <div class="stack speaker-dialog">${outcome ? done : form}</div>
  <//>`;
}
