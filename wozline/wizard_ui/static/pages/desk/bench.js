import { batch, signal } from "/web/ui.js";
import { toast } from "../../components/index.js";
import { remembered } from "../../shell/preferences.js";
import { replaceRoute } from "../../shell/route.js";
import { api, session } from "../../shell/session.js";
import { loadClip, stretchOf, turnPath } from "../../transcribing/clips.js";
import { isClosed } from "../../transcribing/markup.js";
import { Player, ZOOMS } from "../../transcribing/player.js";
import { dropDrafts, freshDraft, keepDraft, keptDraft, overtaken, savedParts, TRANSCRIPT } from "./draft.js";

const SKIPS_REMEMBERED = 400;

/** The turn in hand, and the one that is fetched ahead. */
export class Bench {
  job = remembered("desk-job", TRANSCRIPT);
  turn = signal(undefined); // null when the queue is empty
  draft = signal(null);
  holder = signal(null); // somebody else who has the turn
  waiting = signal({});
  saved = signal(0);
  busy = signal(false);
  locked = signal(false); // typing now would be lost
  error = signal("");
  conflict = signal(null); // the turn as somebody else has saved it
  recording = signal(0);
  undoable = signal([]); // of { label, turn, steps, draft }
  player = new Player();
  #working = null;
  #ahead = null;
  #skipped = [];
  #closed = false;

  /** Ignored while another action is under way, so that a key that bounces acts once. */
  work(action) {
    if (!this.busy.peek()) this.#working = this.#attempt(action);
    return this.#working;
  }

  async workAfterwards(action) {
    while (this.busy.peek()) await this.#working;
    return this.work(action);
  }

  edit(changes) {
    this.draft.value = { ...this.draft.peek(), ...changes, edited: true };
    keepDraft(this.turn.peek(), this.draft.peek());
  }

  /** Sets a translation, the transcript or the labels, and vouches for it. */
  write(part, content) {
    const { texts, checked } = this.draft.peek();
    const written =
      typeof content === "string" ? { texts: { ...texts, [part]: content } } : { labels: content };
    this.edit({ ...written, checked: { ...checked, [part]: true } });
  }

  send(action, body) {
    const turn = this.turn.peek();
    return api("POST", `${turnPath(turn)}/${action}`, { span: [turn.start, turn.end], ...body });
  }

  /** The next turn shows at once. The draft is kept until the save is confirmed, and comes back if it fails. */
  async save(all = false) {
    const [turn, draft] = [this.turn.peek(), this.draft.peek()];
    const parts = savedParts(turn, draft, this.job.peek(), all);
    const early = isClosed(draft.texts[turn.language]) && (await this.#ahead);
    const saving = this.send("texts", parts);
    if (early) this.#present(early);
    try {
      await saving;
    } catch (failure) {
      if (early) this.show(turn);
      if (this.#closed) toast(`Turn ${turn.number} of ${turn.call} is not saved. ${failure.message}`, "bad");
      throw failure;
    }
    dropDrafts(turn.call, [turn.number]);
    this.remember({ label: "save", turn });
    this.saved.value += 1;
    if (early) return this.#settleIn(early);
    await this.next().catch((failure) => {
      this.show(undefined);
      throw new Error(`The turn is saved, but the next could not be fetched. ${failure.message}`);
    });
  }

  async skip() {
    await this.send("skip", { job: this.job.peek() });
    this.#skipped = [...this.#skipped.slice(-SKIPS_REMEMBERED), this.turn.peek().id];
    await this.next();
  }

  async next() {
    const early = await this.#ahead;
    if (!early) return this.show(await this.#claim());
    this.#present(early);
    this.#settleIn(early);
  }

  /** Starts from the head of a job's queue, skipped turns included. */
  async begin(job = this.job.peek()) {
    [this.job.value, this.#ahead, this.#skipped] = [job, null, []];
    await this.next();
  }

  async open(place) {
    this.show(await api("POST", `${turnPath(place)}/lease`));
  }

  show(turn) {
    this.#present(turn);
    this.#ahead = turn ? this.#fetchAhead(turn) : null;
  }

  /** Renews the lease, and takes in what has changed unless it would overwrite typing. */
  async refresh() {
    const shown = this.turn.peek();
    const turn = shown && (await api("POST", `${turnPath(shown)}/lease`).catch(() => null));
    if (!turn || this.turn.peek() !== shown || this.busy.peek()) return;
    batch(() => {
      this.turn.value = turn;
      if (!this.draft.peek().edited) this.draft.value = freshDraft(turn);
      this.#noteHolder(turn.holder);
    });
  }

  remember(deed) {
    this.undoable.value = [...this.undoable.peek().slice(-50), deed];
  }

  close() {
    this.#closed = true;
  }

  /** What an action throws stays on the page, and the draft is as it was. */
  async #attempt(action) {
    this.busy.value = this.locked.value = true;
    try {
      await action();
      this.error.value = "";
    } catch (failure) {
      const theirs = failure.status === 409 && failure.data.turn;
      if (theirs && overtaken(this.draft.peek(), theirs).length > 0) this.conflict.value = theirs;
      else this.error.value = failure.message;
      // Also puts a boundary back where it was before a refused drag.
      if (this.turn.peek()) this.turn.value = theirs || { ...this.turn.peek() };
    } finally {
      this.busy.value = this.locked.value = false;
    }
  }

  #present(turn) {
    if (this.#closed) return;
    batch(() => {
      this.turn.value = turn;
      this.draft.value = turn && (keptDraft(turn) ?? freshDraft(turn));
      this.locked.value = false;
      this.#noteHolder(turn?.holder);
      replaceRoute("desk", ...(turn ? [turn.call, String(turn.number)] : []));
    });
  }

  /** A turn that was fetched ahead may have changed while it waited. */
  #settleIn(turn) {
    this.#ahead = this.#fetchAhead(turn);
    this.refresh();
  }

  #noteHolder(name) {
    this.holder.value = name && name !== session.peek().user.name ? name : null;
  }

  async #claim(inHand) {
    const besides = inHand ? [...this.#skipped, inHand.id] : this.#skipped;
    const wanted = { job: this.job.peek(), besides, call: inHand?.call };
    const { turn, waiting, sorted } = await api("POST", "/desk/claims", wanted);
    this.waiting.value = waiting;
    return turn || sorted || this.#closed ? turn : this.#claim(inHand);
  }

  async #fetchAhead(inHand) {
    const turn = await this.#claim(inHand).catch(() => null);
    if (turn?.track_seconds) loadClip(turn, stretchOf(turn, ZOOMS[this.player.zoom.peek()][0]));
    return turn;
  }
}
