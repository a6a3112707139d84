import { batch, signal } from "/web/ui.js";
import { api, session } from "../shell/session.js";
import { Drafts } from "./drafts.js";

export const NOTE = "note";

/** One turn: what the machine heard, what people saved, and what this person is typing. A field is a language, or NOTE. */
export class Turn {
  kind = "turn";
  end = signal(null);
  partial = signal("");
  postponed = signal(false); // the server was away
  hypothesis = signal(null);
  stored = signal(null);
  /** By language, the translations of a wording that the recogniser did not give: { of, offers }. */
  fresh = signal({});
  #saving = null;

  constructor(call, { number, track = "caller", language, start }) {
    Object.assign(this, { number, track, language, at: start, key: `turn-${number}` });
    this.path = `/calls/${call}/turns/${number}`;
    this.drafts = new Drafts(`${call}/${number}`);
    for (const field of Object.keys(this.drafts.all)) if (!this.isDirty(field)) this.drafts.set(field);
  }

  store(stored) {
    batch(() => {
      this.stored.value = stored;
      this.end.value = stored.end;
      this.hypothesis.value ??= stored.hypothesis;
    });
  }

  /** Reviewed turns are changed at the transcription desk, and transcribers work only there. */
  get editable() {
    const reviewed = Object.values(this.stored.value?.texts ?? {}).some((text) => text.layer === "reviewed");
    return !reviewed && session.peek().user.role !== "transcriber";
  }

  get heard() {
    return this.hypothesis.value?.transcripts[0]?.text ?? "";
  }

  /** { text, version, author }, where the version is 0 for a machine's text. */
  saved(field) {
    const stored = this.stored.value;
    if (field === NOTE) return { text: stored?.note ?? "", version: stored?.note ?? "", author: "Somebody" };
    const kept = stored?.texts[field];
    const isTranscript = field === this.language;
    if (kept?.version || (kept && !isTranscript && this.saved(this.language).text !== this.heard))
      return kept;
    const best = isTranscript ? this.heard : this.hypothesis.value?.translations[field]?.[0]?.text;
    return { text: best || kept?.text || "", version: 0 };
  }

  /** The n-best list of a field, for the transcript as it stands now. */
  offers(field) {
    const hypothesis = this.hypothesis.value;
    if (field === this.language) return hypothesis?.transcripts ?? [];
    const fresh = this.fresh.value[field];
    if (fresh?.of === this.wording) return fresh.offers;
    return (this.wording === this.heard && hypothesis?.translations[field]) || [];
  }

  get wording() {
    return this.shown(this.language);
  }

  /** A draft wins over everything, so nothing that arrives can overwrite typing. */
  shown(field) {
    const draft = this.drafts.all[field];
    if (draft) return draft.text;
    const saved = this.saved(field);
    const follows = field !== this.language && field !== NOTE && !saved.version && this.track === "caller";
    return (follows && this.offers(field)[0]?.text) || saved.text;
  }

  /** Whether the translation on show still belongs to an earlier wording. */
  lags(field) {
    const translates = field !== this.language && field !== NOTE && !this.drafts.all[field];
    return translates && this.isDirty(this.language) && this.fresh.value[field]?.of !== this.wording;
  }

  isDirty(field) {
    const draft = this.drafts.all[field];
    return Boolean(draft) && draft.text !== draft.base;
  }

  get hasUnsaved() {
    return Object.keys(this.drafts.all).some((field) => this.isDirty(field));
  }

  isStale(field) {
    return this.isDirty(field) && this.drafts.all[field].seen !== this.saved(field).version;
  }

  type(field, text) {
    const start = { base: this.shown(field), seen: this.saved(field).version };
    this.drafts.set(field, { ...start, ...this.drafts.all[field], text });
  }

  /** Saves this person's text over the one that they have now been shown. */
  overrule(field) {
    this.drafts.set(field, { ...this.drafts.all[field], seen: this.saved(field).version });
    return this.save(field);
  }

  async translate(target) {
    const { wording, language } = this;
    const body = { text: wording, source: language, target };
    let offers = [];
    try {
      if (wording.trim()) offers = await api("POST", "/translations", body);
    } finally {
      if (wording === this.wording)
        this.fresh.value = { ...this.fresh.value, [target]: { of: wording, offers } };
    }
  }

  /** Saves a note, or validates the transcript and, if `field` is one, that translation with it. */
  async save(field) {
    const edit = (each) => ({
      text: this.shown(each),
      seen: this.drafts.all[each]?.seen ?? this.saved(each).version,
    });
    if (field === NOTE) {
      const { text, seen } = edit(NOTE);
      return this.#send("PATCH", "", { note: text, seen_note: seen }, { [NOTE]: { text } });
    }
    // A blank that nobody typed would hide the hypothesis that is still to come.
    if (!this.wording && !this.isDirty(this.language)) return;
    while (this.#saving) await this.#saving;
    const withTranslation = !this.lags(field) && (this.shown(field) || this.isDirty(field));
    const edits = { [this.language]: edit(this.language), ...(withTranslation && { [field]: edit(field) }) };
    const reworded = this.wording !== this.saved(this.language).text;
    this.#saving = this.#send("POST", "/texts", edits, edits).finally(() => {
      this.#saving = null;
    });
    await this.#saving;
    if (reworded) await this.#send("POST", "/translations");
  }

  toggleFlag() {
    return this.#send("PATCH", "", { flagged: !this.stored.value?.flagged });
  }

  async #send(method, suffix, body, sent = {}) {
    const stored = await api(method, this.path + suffix, body).catch((error) => {
      if (error.data?.turn) this.store(error.data.turn);
      throw error;
    });
    batch(() => {
      this.store(stored);
      for (const [field, { text }] of Object.entries(sent)) {
        // Typing may have gone on while the save was under way.
        const draft = this.drafts.all[field];
        const rest = draft &&
          draft.text !== text && { ...draft, base: text, seen: this.saved(field).version };
        this.drafts.set(field, rest || undefined);
      }
    });
  }
}
