// What Streamlit calls: a function for each component, again whenever its data or the theme changes.
/** @import { Component, WorkRecord } from "../../stage/web/scene.js" */
import { editor } from "../../stage/web/editor.js";
import { unpack } from "../../stage/web/payload.js";
import { Stage } from "../../stage/web/stage.js";
import { Keeper } from "./keeper.js";
import { Status } from "./status.js";
import { keepFocus, tameSidebar, watchHost } from "./streamlit.js";

const CHECK_MS = 100;

const work = new Keeper();
const status = new Status(work);

function check() {
  work.mend();
  status.refresh();
}
keepFocus();
tameSidebar();
watchHost(check);
setInterval(check, CHECK_MS);
editor.listeners.add(() => {
  work.edited();
  status.refresh();
});

/** @param {Component<{ request: string }>} component */
export function keeper({ data, parentElement, setTriggerValue }) {
  work.sendToPage = (message) => setTriggerValue("event", message);
  if (status.element.parentElement !== parentElement) parentElement.append(status.element);
  if (data.request) work.sync();
}

/** @param {Component<WorkRecord>} component */
export function record({ data, setTriggerValue }) {
  work.receive(data, (message) => setTriggerValue("event", message));
  status.refresh();
}

export function forgetting() {
  work.forget();
}

/** @type {WeakMap<HTMLElement, Stage>} */
const stages = new WeakMap();

/** @param {Component<Uint8Array>} component */
export function stage({ parentElement, data }) {
  const payload = unpack(data);
  if (payload) {
    const known = stages.get(parentElement);
    known?.update(payload);
    status.stage = known ?? new Stage(parentElement, payload, true);
    stages.set(parentElement, status.stage);
    work.answered(payload.revision, payload.scene.waiting);
    status.answered();
  } else work.sync("resend");
  // Streamlit also cleans up after a call that a newer one has overtaken, while the stage is still in use.
  return () =>
    setTimeout(() => {
      if (parentElement.isConnected) return;
      stages.get(parentElement)?.dispose();
      stages.delete(parentElement);
    });
}
