// Building elements. Text only ever goes in as text.

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string} [className]
 * @param {(Node | string)[]} [children]
 */
export function make(tag, className = "", children = []) {
  const element = document.createElement(tag);
  if (className) element.className = className;
  element.append(...children);
  return element;
}

/**
 * Touch the page only if the text is new.
 * @param {HTMLElement} element
 * @param {string} text
 */
export function write(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

const ICONS = {
  play: "M8 5.5v13l11-6.5z",
  pause: "M8 5.5v13M16 5.5v13",
  back: "M7 6v12M18 6.5v11l-8-5.5z",
  forward: "M17 6v12M6 6.5v11l8-5.5z",
  picture: "M4 8h3.5L9 5.5h6L16.5 8H20v11H4zM12 10a3 3 0 1 0 0 6a3 3 0 1 0 0-6",
  left: "M15 5l-7 7l7 7",
  right: "M9 5l7 7l-7 7",
  enlarge: "M14 5h5v5M19 5l-5.5 5.5M10 19H5v-5M5 19l5.5-5.5",
  point: "M5 19l1-4L16 5l3 3L9 18z",
  spray: "M7 7h.1M12 5h.1M17 8h.1M5 12h.1M11 11h.1M16 13h.1M8 17h.1M13 18h.1M19 17h.1",
  erase: "M9 19l-5-5l10-10l6 6l-9 9zM8 10l6 6M11 19h9",
  move: "M12 3v18M3 12h18M9.5 5.5L12 3l2.5 2.5M9.5 18.5L12 21l2.5-2.5M5.5 9.5L3 12l2.5 2.5M18.5 9.5L21 12l-2.5 2.5",
  zoomIn: "M12 6v12M6 12h12",
  zoomOut: "M6 12h12",
  undo: "M9 5L4 10l5 5M4 10h10a5 5 0 0 1 0 10h-3",
  redo: "M15 5l5 5l-5 5M20 10H10a5 5 0 0 0 0 10h3",
};

/** @param {keyof typeof ICONS} name */
export function icon(name) {
  const svg = document.createElementNS("http://www.w3.org/2000/svg", "svg");
  const path = document.createElementNS(svg.namespaceURI, "path");
  path.setAttribute("d", ICONS[name]);
  svg.setAttribute("viewBox", "0 0 24 24");
  svg.setAttribute("aria-hidden", "true");
  svg.classList.add("lp-icon", `lp-icon-${name}`);
  svg.append(path);
  return svg;
}

/**
 * @param {(Node | string)[]} children
 * @param {() => void} onClick
 */
export function button(children, onClick) {
  const element = make("button", "lp-button", children);
  element.type = "button";
  element.onclick = onClick;
  return element;
}

/**
 * Give a control its accessible name and its tooltip.
 * @param {HTMLElement} element
 * @param {string} label
 */
export function name(element, label, help = label) {
  element.setAttribute("aria-label", label);
  element.title = help;
}
