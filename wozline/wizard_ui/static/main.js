import { effect, html, render } from "/web/ui.js";
import { Toasts } from "./components/index.js";
import { route } from "./shell/route.js";
import { Shell } from "./shell/Shell.js";
import { SignIn } from "./shell/SignIn.js";
import { redeemLink, resume, session } from "./shell/session.js";

function App() {
  return html`${session.value ? html`<${Shell} />` : html`<${SignIn} />`}<${Toasts} />`;
}

if (route.value[0] !== "welcome") await resume();
else await redeemLink(route.value[1]);
// A link may also be pasted into a tab that is open already.
effect(() => {
  if (route.value[0] === "welcome") location.reload();
});
render(html`<${App} />`, document.body);
