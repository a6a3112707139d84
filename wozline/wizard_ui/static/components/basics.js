// A `tone` is accent, good, warn or bad.
import { html, Icon } from "/web/ui.js";

const KEY_CAPS = { " ": "Space", Escape: "Esc", "Shift+Backspace": "⇧ ⌫", "Shift+Enter": "⇧ Enter" };

export function Key({ name }) {
  return html`<kbd>${KEY_CAPS[name] ?? (/^[A-Z]$/.test(name) ? `⇧${name}` : name)}</kbd>`;
}

/** With an icon and no text it needs a `label`. `hotkey` only shows the key: `useKeys` binds it. */
export function Button({ icon, label, hotkey, tone, quiet, children, ...rest }) {
  return html`<button type="button" class="button" data-tone=${tone} data-quiet=${quiet || null}
    aria-label=${label} title=${label} ...${rest}>
    ${icon && html`<${Icon} name=${icon} />`}${children}
    ${hotkey && html`<span aria-hidden="true"><${Key} name=${hotkey} /></span>`}
  </button>`;
}

export function Badge({ tone, icon, children, ...rest }) {
  return html`<span class="badge" data-tone=${tone} ...${rest}>${icon && html`<${Icon} name=${icon} />`}${children}</span>`;
}

export function Notice({ tone = "warn", children }) {
  return html`<div class="notice" data-tone=${tone} role="alert">
    <${Icon} name="triangle-alert" /><div>${children}</div>
  </div>`;
}

export function Empty({ icon, title, tone, children }) {
  return html`<div class="empty" data-tone=${tone}>
    <span class="emblem"><${Icon} name=${icon} /></span>
    <h2>${title}</h2>
    ${children}
  </div>`;
}

/** The frame of an ordinary page. `error` is a message, such as that of `useResource`. */
export function Page({ title, about, actions, error, children }) {
  return html`<div class="page">
    <header>
      <div><h1>${title}</h1>${about && html`<p class="muted">${about}</p>`}</div>
      <div class="row">${actions}</div>
    </header>
    ${error && html`<${Notice} tone="bad">${error}<//>`}
    ${children}
  </div>`;
}

/** Links to the places of one page. Each tab starts [place, title]. */
export function Tabs({ label, page, tabs, current }) {
  return html`<nav class="tabs" aria-label=${label}>
    ${tabs.map(
      ([place, title]) =>
        html`<a href="#/${page}/${place}" aria-current=${place === current ? "page" : null}>${title}</a>`,
    )}
  </nav>`;
}

/** A column is { title, cell: (row) => content, class }, where the class may be "number" or "wide". */
export function Table({ columns, rows, rowKey }) {
  return html`<div class="card table"><table>
    <thead><tr>${columns.map((column) => html`<th scope="col" class=${column.class}>${column.title}</th>`)}</tr></thead>
    <tbody>
      ${rows.map(
        (row) => html`<tr key=${row[rowKey]}>
          ${columns.map((column) => html`<td class=${column.class}>${column.cell(row)}</td>`)}
        </tr>`,
      )}
    </tbody>
  </table></div>`;
}
