import { html, Icon, useEffect, useState } from "/web/ui.js";
import { connect, inCall, ringing } from "../calls/desk.js";
import { LeavingDialog, Notice, useResource } from "../components/index.js";
import { AccountDialog, WelcomeDialog } from "./AccountDialog.js";
import { Alarms } from "./Alarms.js";
import { CallBanner } from "./CallBanner.js";
import { route } from "./route.js";
import { justWelcomed, session } from "./session.js";

const loaded = new Map();

/** A page is static/pages/NAME/page.js, whose default export is its component, and page.css. */
function loadPage(name) {
  const folder = `/static/pages/${name}`;
  const styled = () =>
    new Promise((done) => {
      const sheet = { rel: "stylesheet", href: `${folder}/page.css`, onload: done, onerror: done };
      document.head.append(Object.assign(document.createElement("link"), sheet));
    });
  if (!loaded.has(name)) loaded.set(name, Promise.all([import(`${folder}/page.js`), styled()]));
  return loaded.get(name).then(([module]) => module);
}

function Outlet({ name, path }) {
  const { data, error } = useResource(() => loadPage(name), [name]);
  if (error) return html`<${Notice} tone="bad">This page did not load. Reload to try again. (${error})<//>`;
  return data && html`<${data.default} path=${path} />`;
}

export function Shell() {
  const { user, pages, study } = session.value;
  const [name, ...path] = route.value;
  const page = pages.find((each) => each.name === name) ?? pages[0];
  const takesCalls = pages.some((each) => each.name === "live");
  const [account, setAccount] = useState(false);
  const rings = ringing.value.length > 0 && !inCall.value;

  useEffect(() => {
    if (takesCalls) connect();
  }, [takesCalls]);
  useEffect(() => {
    document.title = `${rings ? "● A call is ringing" : page.title} · ${study.name}`;
  }, [rings, page, study]);

  return html`<div class="shell">
    <nav class="rail" aria-label="Pages">
      <img src="/web/logo.svg" alt="wozline" width="28" height="28" />
      ${pages.map(
        (each) => html`<a href="#/${each.name}" aria-current=${each === page ? "page" : null}
          onClick=${(event) => event.currentTarget.blur()}>
          <${Icon} name=${each.icon} />${each.title}
        </a>`,
      )}
      <button aria-label="Account: ${user.name}" onClick=${() => setAccount(true)}>
        <${Icon} name="user" /><span class="clip">${user.name}</span>
      </button>
    </nav>
    <main>
      ${takesCalls && html`<${Alarms} />`}
      ${takesCalls && page.name !== "live" && html`<${CallBanner} />`}
      <${Outlet} key=${page.name} name=${page.name} path=${path} />
    </main>
    <${LeavingDialog} />
    ${account && html`<${AccountDialog} onClose=${() => setAccount(false)} />`}
    ${justWelcomed.value && html`<${WelcomeDialog} onClose=${() => (justWelcomed.value = false)} />`}
  </div>`;
}
