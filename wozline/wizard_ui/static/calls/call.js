import { batch, signal } from "/web/ui.js";
import { api, session } from "../shell/session.js";
import { Turn } from "./turn.js";

/** A call as its journal tells it. Live calls and stored ones are the same thing here. */
export class Call {
  items = signal([]); // turns, and the entries that the conversation shows
  selected = signal(null); // a turn
  state = signal("");
  owner = signal(null);
  ringing = signal(false);
  consented = signal(false);
  scenario = signal(null); // the id of the caller's
  request = signal(null); // as far as the automaton has got with it
  ending = signal(null);
  speaking = signal(false);
  playing = signal(null); // a prompt's entry
  waitingSince = signal(null);
  hypotheses = signal(0); // how many have come
  missing = signal(0);
  noAudio = signal(false);
  lost = signal(false); // its client has left the hub
  turns = new Map();
  entries = 0;
  #clock = { at: 0, since: performance.now() };

  constructor(id) {
    this.id = id;
  }

  get live() {
    return !this.ending.value && !this.lost.value;
  }

  get mine() {
    return this.live && this.owner.value === session.peek().user.name;
  }

  /** Seconds on the tracks' clock. */
  get now() {
    return this.#clock.at + (this.live ? (performance.now() - this.#clock.since) / 1000 : 0);
  }

  setClock(at) {
    if (at >= this.#clock.at) this.#clock = { at, since: performance.now() };
  }

  add(entry) {
    this.entries += 1;
    this.setClock(entry.at);
    batch(() => FOLLOW[entry.kind]?.(this, entry));
  }

  show(item) {
    this.items.value = [...this.items.value, Object.assign(item, { key: item.key ?? this.entries })];
  }

  turn(description) {
    if (!this.turns.has(description.number)) {
      const turn = new Turn(this.id, { language: this.language, ...description });
      this.turns.set(turn.number, turn);
      // A reply is logged when it ends, and takes the place of the prompt that carried it.
      const isCarrier = (item) => item.kind === "prompt" && !item.prompt && item.at === turn.at;
      const others = this.items.value.filter((item) => !isCarrier(item));
      const place = others.findLastIndex((item) => item.at <= turn.at) + 1;
      this.items.value = others.toSpliced(
        turn.track === "caller" && this.live ? others.length : place,
        0,
        turn,
      );
    }
    return this.turns.get(description.number);
  }

  store(turn) {
    this.turn(turn).store(turn);
  }

  /** Adds what only the database knows: edits, flags and notes. */
  async refresh() {
    const { turns } = await api("GET", `/calls/${this.id}`);
    batch(() => {
      for (const turn of turns) this.store(turn);
    });
  }

  static async load(id) {
    const { events, turns, ...summary } = await api("GET", `/calls/${id}`);
    const call = Object.assign(new Call(id), { summary });
    call.lost.value = true;
    // The database's turns stand, since a transcriber may have redrawn the journal's.
    for (const event of events) if (!event.kind.startsWith("turn-")) call.add(event);
    for (const turn of turns) call.store(turn);
    const shown = call.items.value.filter((item) => item.kind === "turn");
    call.selected.value = shown.find((turn) => turn.hasUnsaved) ?? shown[0] ?? null;
    return call;
  }
}

/** What each kind of journal entry does to a call. */
const FOLLOW = {
  opened(call, { line, language, staffed, synthetic }) {
    Object.assign(call, { line, language, synthetic });
    call.ringing.value = staffed;
  },
  consented(call, entry) {
    call.consented.value = true;
    call.show(entry);
  },
  identified(call, { scenario }) {
    call.scenario.value = scenario;
  },
  state(call, { state }) {
    call.state.value = state;
  },
  request(call, entry) {
    call.request.value = entry;
  },
  handled(call, entry) {
    call.handover = { ...entry, from: call.owner.value };
    call.owner.value = entry.wizard;
    call.ringing.value = false;
    call.show(entry);
  },
  prompt(call, entry) {
    call.playing.value = Object.assign(entry, { cut: signal(false) });
    if (entry.answers !== null) call.waitingSince.value = null;
    call.show(entry);
  },
  "prompt-ended"(call, { cut }) {
    if (call.playing.value) call.playing.value.cut.value = cut;
    call.playing.value = null;
  },
  key: (call, entry) => call.show({ ...entry, pressed: entry.key, key: undefined }),
  "turn-started"(call, { turn, start }) {
    call.turn({ number: turn, start });
    call.speaking.value = true;
    call.waitingSince.value = null;
  },
  "turn-ended"(call, { turn: number, start, end, at }) {
    const turn = call.turn({ number, start });
    turn.end.value = end;
    call.speaking.value = false;
    call.waitingSince.value = at;
    if (!Object.keys(call.selected.value?.drafts.all ?? {}).length) call.selected.value = turn;
  },
  heard(call, { turn, hypothesis }) {
    if (call.turns.has(turn)) call.turns.get(turn).hypothesis.value = hypothesis;
    call.hypotheses.value += 1;
  },
  unheard(call, { turn }) {
    if (call.turns.has(turn)) call.turns.get(turn).postponed.value = true;
  },
  replied(call, { turn: number, start, end, language, source, translation, wizard, engine }) {
    const texts = {
      [language]: { text: source, version: 1, author: wizard },
      [call.language]: { text: translation, version: engine ? 0 : 1, author: wizard },
    };
    call.store({ number, track: "station", language, start, end, texts, hypothesis: null });
  },
  alarm(call, { raised }) {
    call.noAudio.value = raised;
  },
  closed(call, entry) {
    call.ending.value = entry.ending;
    call.ringing.value = call.speaking.value = false;
    call.playing.value = call.waitingSince.value = null;
    call.show(entry);
  },
};
