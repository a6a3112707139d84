import { html, useState } from "/web/ui.js";
import {
  attempt,
  Badge,
  Button,
  Dialog,
  dateTime,
  Field,
  Form,
  Page,
  Table,
  toast,
  useResource,
} from "../../components/index.js";
import { api } from "../../shell/session.js";

const ABOUT = "Wizards take calls, transcribers review recorded ones, and admins also run the study.";
const roles = () => ["wizard", "transcriber", "admin"].map((role) => html`<option>${role}</option>`);

function Standing({ account }) {
  if (account.disabled) return html`<${Badge} tone="bad">disabled<//>`;
  if (account.sessions) return html`<${Badge} tone="good">signed in<//>`;
  return html`<${Badge}>${account.has_password ? "signed out" : "no password yet"}<//>`;
}

function LinkDialog({ name, link, onClose }) {
  const copy = () => attempt(() => navigator.clipboard.writeText(link).then(() => toast("Copied.")));
  return html`<${Dialog} title="Sign-in link for ${name}" onClose=${onClose}>
    <${Field} label="Link" readonly value=${link} onFocus=${(event) => event.target.select()}
      hint="It works once, within 24 hours. Whoever opens it can choose this account's password." />
    ${navigator.clipboard && html`<${Button} tone="accent" icon="copy" onClick=${copy}>Copy<//>`}
  <//>`;
}

export default function Accounts() {
  const { data, error, reload } = useResource(() => api("GET", "/accounts"));
  const [adding, setAdding] = useState(false);
  const [invitation, invite] = useState(null);
  const act = (method, { name }, path, body) =>
    attempt(() => api(method, `/accounts/${encodeURIComponent(name)}${path}`, body)).finally(reload);

  async function add(account) {
    invite({ name: account.name, ...(await api("POST", "/accounts", account)) });
    setAdding(false);
    reload();
  }
  async function newLink(account) {
    const answer = await act("POST", account, "/link");
    if (answer) invite({ name: account.name, ...answer });
  }
  const columns = [
    { title: "Name", cell: (account) => html`<strong>${account.name}</strong>` },
    {
      title: "Role",
      cell: (
        account,
      ) => html`<select class="control role" aria-label="Role of ${account.name}" value=${account.role}
        onChange=${(event) => act("PATCH", account, "", { role: event.target.value })}>${roles()}</select>`,
    },
    { title: "Status", cell: (account) => html`<${Standing} account=${account} />` },
    {
      title: "Last sign-in",
      cell: (account) => (account.signed_in_at ? dateTime(account.signed_in_at) : "never"),
    },
    {
      title: "Access",
      class: "number",
      cell: (account) => html`<div class="row end">
        <${Button} quiet icon="link" disabled=${account.disabled} onClick=${() => newLink(account)}>New link<//>
        <${Button} quiet icon="log-out" disabled=${!account.sessions} onClick=${() => act("DELETE", account, "/sessions")}>
          End sessions
        <//>
        <${Button} quiet onClick=${() => act("PATCH", account, "", { disabled: !account.disabled })}>
          ${account.disabled ? "Enable" : "Disable"}
        <//>
      </div>`,
    },
  ];
  const actions = html`<${Button} tone="accent" icon="plus" onClick=${() => setAdding(true)}>Add account<//>`;
  return html`<${Page} title="Team" about=${ABOUT} actions=${actions} error=${error}>
    ${data && html`<${Table} columns=${columns} rows=${data} rowKey="name" />`}
    ${
      adding &&
      html`<${Dialog} title="Add an account" onClose=${() => setAdding(false)}>
        <${Form} onSubmit=${add}>
          <${Field} label="Name" name="name" required autocomplete="off" autocapitalize="none" />
          <${Field} label="Role" name="role" as="select">${roles()}<//>
          <${Button} type="submit" tone="accent">Add, and get a link<//>
        <//>
      <//>`
    }
    ${invitation && html`<${LinkDialog} ...${invitation} onClose=${() => invite(null)} />`}
  <//>`;
}
