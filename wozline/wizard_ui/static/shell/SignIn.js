import { html } from "/web/ui.js";
import { Button, Field, Form, Notice } from "../components/index.js";
import { signIn, signInProblem } from "./session.js";

export function SignIn() {
  return html`<main class="sign-in">
    <div class="card">
      <img src="/web/logo.svg" alt="" width="40" height="40" />
      <h1>Sign in to wozline</h1>
      ${signInProblem.value && html`<${Notice} tone="warn">${signInProblem}<//>`}
      <${Form} onSubmit=${signIn}>
        <${Field} label="Name" name="name" autocomplete="username" autocapitalize="none" required autofocus />
        <${Field} label="Password" name="password" type="password" autocomplete="current-password" required />
        <${Button} type="submit" tone="accent">Sign in<//>
      <//>
      <p class="muted small">
        No password? An admin can give you a link, and so can <code>wozline accounts link DIR NAME</code>.
      </p>
    </div>
  </main>`;
}
