// This tab's link to the hub: the live calls, the one on show, and the wizard's orders.
import { batch, computed, effect, signal } from "/web/ui.js";
import { toast } from "../components/index.js";
import { remembered } from "../shell/preferences.js";
import { resume, session } from "../shell/session.js";
import { Call } from "./call.js";
import { hear } from "./ear.js";
import { ringWhile } from "./ring.js";

const REGAIN_SECONDS = 30;
const SILENT_HUB_MILLISECONDS = 5000;

export const link = signal("connecting"); // then up or down
export const presence = signal({ wizards: [], clients: 1, listeners: {} });
export const calls = signal([]);
export const shown = signal(null);
export const ringing = computed(() => calls.value.filter((call) => call.ringing.value));
export const inCall = computed(() => calls.value.some((call) => call.mine));

// Both belong to this tab, and last through its reloads. A call that no tab holds goes to the automaton.
const holding = remembered("holding", [], sessionStorage);
const shownId = remembered("shown", null, sessionStorage);

const messages = new EventTarget();
const find = (id) => calls.value.find((call) => call.id === id);
const me = () => session.peek().user.name;
let socket;
let linkedAt = 0;

/** Follows one kind of the hub's messages, until the function that it returns is called. */
export function onMessage(kind, follow) {
  const listener = ({ detail }) => follow(detail);
  messages.addEventListener(kind, listener);
  return () => messages.removeEventListener(kind, listener);
}

function send(message) {
  if (socket?.readyState === WebSocket.OPEN) socket.send(JSON.stringify(message));
}

export function order(kind, call, details) {
  send({ kind, call: call.id, ...details });
}

export function show(call) {
  shown.value = call;
  shownId.value = call?.id ?? null;
  send({ kind: "watch", call: shownId.value });
  if (call?.mine) hold(call);
  // A call that has only just begun is not in the database yet, and has nothing to add.
  if (call?.turns.size) call.refresh().catch((error) => toast(error.message, "bad"));
}

export function take(call) {
  order("take", call);
  hold(call);
  show(call);
}

function hold(call) {
  holding.value = [...holding.value.filter((id) => id !== call.id && find(id)), call.id];
}

function release(call) {
  holding.value = holding.value.filter((id) => id !== call.id);
}

/** Just after a reload or a break in the link, a call that was lost to it is taken back. */
function regain(call) {
  const { from, reason, at } = call.handover ?? {};
  const dropped = from === me() && reason === "disconnected" && call.now - at < REGAIN_SECONDS;
  const back = performance.now() - linkedAt < SILENT_HUB_MILLISECONDS;
  const regains = dropped && back && call.live && holding.value.includes(call.id);
  if (regains) order("take", call);
  return regains;
}

function noteHandover(call) {
  const { wizard, from, reason } = call.handover;
  if (wizard === me() && reason === "transferred") {
    hold(call);
    toast(`${from} has passed a call to you.`);
    if (!shown.value?.mine && !document.activeElement.matches("input, textarea")) show(call);
  } else if (wizard !== me() && holding.value.includes(call.id) && reason !== "unclaimed" && !regain(call)) {
    release(call);
    if (reason === "taken") toast(`${wizard} was first. You are listening.`);
    if (reason === "disconnected") toast("This tab stalled, so the automaton has the call.", "warn");
  }
}

/** A call that comes back after a break goes on from where it was, with what is being typed into it. */
function follow(id) {
  const call = find(id) ?? (shown.value?.id === id && !shown.value.summary ? shown.value : new Call(id));
  if (!find(id)) {
    call.lost.value = false;
    calls.value = [...calls.value, call];
  }
  return call;
}

function drop(call) {
  call.lost.value = true;
  calls.value = calls.value.filter((other) => other !== call);
}

onMessage("hello", ({ calls: journals }) => {
  link.value = "up";
  linkedAt = performance.now();
  for (const [id, journal] of Object.entries(journals)) {
    const call = follow(id);
    for (const entry of journal.slice(call.entries)) call.add(entry);
    regain(call);
  }
  const before = find(shownId.value) ?? shown.value;
  if (before) show(before);
  else if (shownId.value) {
    Call.load(shownId.value).then(
      (call) => (shown.value ??= call),
      () => shown.value ?? show(null),
    );
  }
});
onMessage("logged", ({ call: id, number, entry }) => {
  const call = follow(id);
  if (number < call.entries) return;
  call.add(entry);
  if (id === shownId.value && shown.value !== call) show(call);
  if (entry.kind === "handled") noteHandover(call);
});
onMessage("partial", ({ call, turn, text }) => {
  const speaking = find(call)?.turns.get(turn);
  if (speaking) speaking.partial.value = text;
});
onMessage("pulse", ({ call: id, at, missing }) => {
  const call = find(id);
  call?.setClock(at);
  if (call) call.missing.value = missing;
});
onMessage("turn", ({ call, turn }) => (shown.value?.id === call ? shown.value : find(call))?.store(turn));
onMessage("gone", ({ call }) => find(call) && drop(find(call)));
onMessage("beat", () => send({ kind: "beat", holding: holding.value }));
onMessage("presence", (here) => (presence.value = here));
onMessage("refused", ({ error }) => toast(error, "bad"));

function open() {
  const current = new WebSocket(`${location.origin.replace("http", "ws")}/api/live`, session.peek().csrf);
  let watchdog;
  function retry() {
    clearTimeout(watchdog);
    current.onclose = current.onmessage = null;
    current.close();
    batch(() => {
      link.value = "down";
      calls.value.forEach(drop);
    });
    // The session may have ended or changed, which a refused WebSocket does not tell.
    setTimeout(() => resume().then(open), 500);
  }
  socket = current;
  current.binaryType = "arraybuffer";
  current.onclose = retry;
  current.onmessage = ({ data }) => {
    if (typeof data !== "string") return hear(new Uint8Array(data));
    // A network that has gone away closes nothing.
    clearTimeout(watchdog);
    watchdog = setTimeout(retry, SILENT_HUB_MILLISECONDS);
    const message = JSON.parse(data);
    batch(() => messages.dispatchEvent(new CustomEvent(message.kind, { detail: message })));
  };
}

export function connect() {
  open();
  effect(() => ringWhile(inCall.value ? null : ringing.value[0]));
}
