import { html } from "/web/ui.js";
import { forgetDrafts } from "../calls/drafts.js";
import { attempt, Button, Dialog, Field, Form, toast } from "../components/index.js";
import { theme } from "./preferences.js";
import { api, session, signOut } from "./session.js";

function PasswordForm({ onDone, children }) {
  const { user } = session.value;
  async function choose(passwords) {
    session.value = await api("POST", "/session/password", passwords);
    toast("Your password is set.");
    onDone();
  }
  return html`<${Form} onSubmit=${choose}>
    <input hidden autocomplete="username" value=${user.name} />
    ${
      !user.came_by_link &&
      html`<${Field} label="Current password" name="old" type="password" autocomplete="current-password" required />`
    }
    <${Field} label="New password" hint="At least 10 characters." name="new" type="password" minlength="10"
      autocomplete="new-password" required />
    <div class="row end">${children}<${Button} type="submit" tone="accent">Set password<//></div>
  <//>`;
}

export function WelcomeDialog({ onClose }) {
  return html`<${Dialog} title="Welcome, ${session.value.user.name}" onClose=${onClose}>
    <p class="muted">Your link works only once. Choose a password to sign in with next time.</p>
    <${PasswordForm} onDone=${onClose}><${Button} quiet onClick=${onClose}>Later<//><//>
  <//>`;
}

export function AccountDialog({ onClose }) {
  const { user } = session.value;
  function leave() {
    forgetDrafts();
    attempt(signOut);
  }
  return html`<${Dialog} title="${user.name} · ${user.role}" onClose=${onClose}>
    <${Field} label="Appearance" as="select" value=${theme.value} onChange=${(event) => (theme.value = event.target.value)}>
      <option value="system">Follow the system</option>
      <option value="light">Light</option>
      <option value="dark">Dark</option>
    <//>
    <${PasswordForm} onDone=${onClose}><${Button} icon="log-out" onClick=${leave}>Sign out<//><//>
  <//>`;
}
