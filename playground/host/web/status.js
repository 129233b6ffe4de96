// Says what the page is waiting for, and marks a picture that no longer matches the points and the controls.
/** @import { Keeper } from "./keeper.js" */
/** @import { Stage } from "../../stage/web/stage.js" */
import { make, write } from "../../stage/web/dom.js";
import { closeConnectionDialog, isConnected, isRunning, isStale, silence } from "./streamlit.js";

const GRACE_MS = 500; // an answer that comes sooner needs no word

export class Status {
  /** @param {Keeper} keeper */
  constructor(keeper) {
    this.keeper = keeper;
    /** @type {Stage | null} */
    this.stage = null;
    this.calmAt = performance.now();
    this.text = make("span");
    this.text.setAttribute("role", "status");
    this.button = Object.assign(make("button"), { type: "button" });
    this.element = make("div", "lp-status", [this.text, this.button]);
    this.element.hidden = true;
  }

  get state() {
    const { keeper } = this;
    if (!isConnected()) return "offline";
    if (isRunning()) return "working";
    if (silence() || keeper.pending.length || !keeper.record) return "waiting";
    return keeper.record.isStopped ? "stopped" : "idle";
  }

  /** A new picture starts the wait afresh, so that a pen that keeps drawing sees no word. */
  answered() {
    this.calmAt = performance.now();
    this.refresh();
  }

  refresh() {
    const { state, stage, keeper } = this;
    const isOutdated = stage?.element.isConnected && (stage.isBehind || isStale(stage.element) || silence() > 0);
    if (state === "idle") this.calmAt = performance.now();
    const isLate = performance.now() - this.calmAt > GRACE_MS;
    if (state === "offline") closeConnectionDialog();

    const { dataset } = document.documentElement;
    if (dataset.status !== state) dataset.status = state;
    document.documentElement.toggleAttribute("data-late", isLate);
    stage?.element.toggleAttribute("data-outdated", Boolean(isLate && isOutdated));

    const words = keeper.record?.words ?? {};
    const command = state === "working" ? "stop" : state === "stopped" ? "run" : "";
    this.element.hidden = !(isLate && state in words);
    write(this.text, this.element.hidden ? "" : words[state]);
    write(this.button, words[command] ?? "");
    this.button.hidden = !command;
    this.button.onclick = () => keeper.sync(command);
  }
}
