// The widget is a frame with the stage's page in it. This passes scenes in, and edits out.

/** @param {{ model: any, el: HTMLElement }} view */
function render({ model, el }) {
  const frame = Object.assign(document.createElement("iframe"), { title: "Linear Playground", allow: "fullscreen" });
  const pass = () => {
    const { buffer, byteOffset, byteLength } = model.get("_scene");
    frame.contentWindow?.postMessage(new Uint8Array(buffer, byteOffset, byteLength), "*");
  };
  /** @param {MessageEvent} message */
  const hear = ({ source, data }) => {
    if (source !== frame.contentWindow) return;
    if (data === "ready") pass();
    else model.send(data);
  };
  addEventListener("message", hear);
  model.on("change:_scene", pass);
  frame.style.cssText = model.get("_frame_style");
  frame.srcdoc = model.get("_page");
  el.append(frame);
  return () => {
    removeEventListener("message", hear);
    model.off("change:_scene", pass);
  };
}

export default { render };
