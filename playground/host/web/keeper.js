// The browser keeps the work, so the server may forget this tab at any moment. Python's half is keeping.py.
//
// What is kept is the work as Python last handed it over, and the edits that this does not include yet. An edit
// is stored as it is made, and is sent until Python's work includes it. A new session is sent everything.
/** @import { Command, Edit, Send, TabRecord, WorkRecord } from "../../stage/web/scene.js" */

import { editor } from "../../stage/web/editor.js";
import { writeAddress } from "./address.js";
import {
  ARRIVAL,
  BASE_PATH,
  IS_EMBEDDED,
  onSharedChange,
  sharedStore,
  tabStore,
  tolerantly,
  WORK_ID,
} from "./storage.js";
import { hangUp, isConnected, isRunning, shareTheme, silence } from "./streamlit.js";

const RESEND_MS = 1000;
const SILENCE_MS = 3000;
const HANG_UP_MS = 10_000;
const ONLY_LOOKING = ["paused", "zoom", "slide"]; // Such edits leave the last visit's work on offer.
const LESSONS = "lessons ";

export class Keeper {
  constructor() {
    /** @type {string | null} changes when everything is forgotten, which reaches tabs that are closed too */
    this.era = sharedStore.get("era");
    /** @type {TabRecord | null} */
    const stored = tabStore.get(WORK_ID);
    const isValid = stored?.era === this.era;
    /** @type {WorkRecord | null} */
    this.record = isValid ? stored.record : null;
    this.isChanged = isValid && stored.isChanged;
    if (isValid) editor.resume(stored.edits, stored.revision, tabStore.get(`${WORK_ID} undo`) ?? {});
    /** @type {Record<string, unknown>} the entries that Python has, to tell which of them it changes */
    this.lessons = {};
    /** @type {Send} runs the whole page, in any session */
    this.sendToPage = () => {};
    /** @type {Send} runs only the part that follows the pen, in the session that made it */
    this.sendToStage = () => {};
    this.seen = 0;
    this.awaited = 0; // the revision whose picture is being computed
    this.sentAt = 0;
    this.isUnfinished = false;
    this.wasConnected = true;
    this.isForgotten = false;

    addEventListener("pagehide", () => this.isForgotten || tabStore.set(`${WORK_ID} undo`, editor.undoRecord()));
    onSharedChange((key) => {
      if (key === "era") this.leave();
      else if (["passed", "task", "scene"].some((kind) => key.startsWith(LESSONS + kind))) this.sync();
    });
  }

  /** @returns {Edit[]} those that Python's work does not include yet */
  get pending() {
    return editor.editsAfter(this.record?.kept.revision ?? 0);
  }

  /** Called with each edit, as it is made. */
  edited() {
    this.isChanged ||= this.pending.some(({ step, name }) => !step && !ONLY_LOOKING.includes(name));
    this.save(true);
    // After the next picture, so that the point is on screen before Streamlit sets to work.
    requestAnimationFrame(() => setTimeout(() => this.flush()));
  }

  /** @param {boolean} isNews whether the visitor's own work has just changed */
  save(isNews) {
    if (this.isForgotten) return;
    const { era, record, isChanged, pending: edits } = this;
    tabStore.set(WORK_ID, { era, record, isChanged, edits, revision: editor.revision });
    if (isNews && isChanged && record && !IS_EMBEDDED) sharedStore.set("last", { work: record.kept.work, edits });
  }

  /**
   * Take the work from Python.
   * @param {WorkRecord} record
   * @param {Send} send
   */
  receive(record, send) {
    if (this.isForgotten) return;
    const isNews = record.kept.work !== this.record?.kept.work;
    for (const [key, value] of Object.entries(record.lessons))
      if (JSON.stringify(value) !== JSON.stringify(this.lessons[key])) sharedStore.set(LESSONS + key, value);
    Object.assign(this, { record, lessons: record.lessons, seen: record.run, sendToStage: send });
    this.isChanged ||= record.isChanged;
    this.save(isNews);
    writeAddress(record.query);
    document.documentElement.lang = record.language;
    const pages = record.pages.map((page) => BASE_PATH + page);
    tolerantly(() => shareTheme(ARRIVAL.pathname, pages));
  }

  /**
   * @param {number} revision of the picture that has arrived
   * @param {boolean} isUnfinished whether Python is still at work on it
   */
  answered(revision, isUnfinished) {
    this.isUnfinished = isUnfinished;
    if (revision >= this.awaited) this.awaited = 0;
    this.flush();
  }

  /** Send the edits, one message at a time, so that a fast pen does not queue up fits. */
  flush() {
    if (this.awaited || !isConnected() || !this.pending.length) return;
    // A message to the stage waits for the work that is under way. One to the page ends it.
    if (this.isUnfinished) this.sync();
    else this.sendToStage(this.message());
  }

  message() {
    this.awaited = editor.revision;
    this.sentAt = performance.now();
    return { edits: this.pending, revision: editor.revision, seen: this.seen };
  }

  /**
   * Send all that is kept. A session that knows this tab takes only what is new to it.
   * @param {Command} [command]
   */
  sync(command = "") {
    if (!isConnected() || this.isForgotten) return;
    const { record } = this;
    const shared = sharedStore.keys(LESSONS).map((key) => [key, sharedStore.get(LESSONS + key)]);
    const lessons = { ...Object.fromEntries(shared), ...record?.lessons };
    this.lessons = { ...lessons, ...this.lessons };
    this.sendToPage({
      ...this.message(),
      command,
      kept: record?.kept ?? null,
      query: record?.query ?? Object.fromEntries(ARRIVAL.searchParams),
      lessons,
      last: record || IS_EMBEDDED ? null : sharedStore.get("last"),
    });
  }

  /** Called often. It makes up for whatever became of a message, a session or the connection. */
  mend() {
    const isBack = isConnected() && !this.wasConnected;
    this.wasConnected = isConnected();
    if (isBack) return this.sync();
    if (!isConnected() || isRunning()) return;
    if (silence() > HANG_UP_MS) return hangUp();
    const isDue = performance.now() - this.sentAt > RESEND_MS;
    // Silence may mean that the message went to a part of the page that the session does not have.
    if (silence() ? silence() > SILENCE_MS && isDue : this.pending.length > 0 && isDue) this.sync();
    else if (!silence() && !this.pending.length) this.awaited = 0;
  }

  /** Remove all that any tab has kept. */
  forget() {
    tolerantly(() => sharedStore.clear());
    sharedStore.set("era", Math.random().toString(36).slice(2));
    this.leave();
  }

  leave() {
    this.isForgotten = true;
    if (!IS_EMBEDDED) writeAddress({ e: "", lesson: "", step: "", task: "" });
    tolerantly(() => tabStore.clear());
    location.replace(IS_EMBEDDED ? ARRIVAL : location.href);
  }
}
