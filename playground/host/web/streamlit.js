// All that the browser's modules know of Streamlit's page: its connection, its markup and its stored theme.

const PHONE_WIDTH = 768; // up to which Streamlit would lay its sidebar over the page

const app = () => /** @type {HTMLElement | null} */ (document.querySelector("[data-testid=stApp]"));

export const isConnected = () => app()?.dataset.testConnectionState === "CONNECTED";
export const isRunning = () => app()?.dataset.testScriptState !== "notRunning";

/**
 * Whether the run in progress has yet to send this element again.
 * @param {Element} element
 */
export const isStale = (element) => element.closest("[data-stale=true]") !== null;

/** @type {WebSocket | null} */
let socket = null;
let askedAt = 0;

/** For how many milliseconds the server has said nothing since it was last asked something. */
export const silence = () => askedAt && performance.now() - askedAt + 1;

/** Give up on a connection that only seems to be open. Streamlit then makes another. */
export function hangUp() {
  socket?.close();
  // The browser would wait for the other end to agree before it told Streamlit.
  socket?.dispatchEvent(new CloseEvent("close"));
}

/** @param {() => void} onChange called when the connection, the run or the silence begins or ends */
export function watchHost(onChange) {
  new MutationObserver(onChange).observe(app() ?? document, {
    attributeFilter: ["data-test-connection-state", "data-test-script-state"],
  });
  // After a sleep a socket can look open for minutes. Only a request that goes unanswered shows it is not.
  const heard = () => {
    askedAt = 0;
  };
  const { send } = WebSocket.prototype;
  WebSocket.prototype.send = function (data) {
    if (this !== socket || !askedAt) askedAt = performance.now();
    socket = this;
    this.addEventListener("message", heard);
    send.call(this, data);
    queueMicrotask(onChange);
  };
}

/** Streamlit's dialog about a lost connection would block the drawing, and the status says the same. */
export function closeConnectionDialog() {
  for (const dialog of document.querySelectorAll("[role=dialog]"))
    if (dialog.textContent?.includes("Connection error")) dialog.querySelector("button")?.click();
}

const themeKey = (/** @type {string} */ path) => `stActiveTheme-${path}-v2`;

/**
 * Streamlit stores the chosen theme under the path at which the tab was loaded. Copy it to every page.
 * @param {string} loadedAt
 * @param {string[]} paths
 */
export function shareTheme(loadedAt, paths) {
  const theme = localStorage.getItem(themeKey(loadedAt));
  for (const key of paths.map(themeKey)) {
    if (theme) localStorage.setItem(key, theme);
    else localStorage.removeItem(key);
  }
}

/** On a phone, the sheet of settings stays open beside the picture, and opens with the picture in view. */
export function tameSidebar() {
  const main = "[data-testid=stMain]";
  // Streamlit closes its sidebar when a press elsewhere reaches the document.
  document.body.addEventListener("mousedown", (event) => {
    if (event.target instanceof Element && event.target.closest(main)) event.stopPropagation();
  });
  document.addEventListener("click", ({ target }) => {
    if (!(target instanceof Element) || innerWidth > PHONE_WIDTH) return;
    const isAtTop = (document.querySelector(main)?.scrollTop ?? 0) < 150;
    if (isAtTop && target.closest("[data-testid=stExpandSidebarButton]"))
      setTimeout(() => document.querySelector(".lp-plot")?.scrollIntoView(), 50);
    /** @type {HTMLElement | null} */
    const done = document.querySelector("[data-testid=stSidebarCollapseButton] button");
    // A lesson needs the whole screen.
    if (target.closest(".st-key-contents button")) done?.click();
  });
}

/** Streamlit builds a button anew when its look changes, which drops the keyboard's focus. Hand it on. */
export function keepFocus() {
  /** @type {Element | null} */
  let focused = null;
  let key = "";
  document.addEventListener("focusin", ({ target }) => {
    focused = /** @type {Element} */ (target);
    const names = focused.closest("[data-testid=stElementContainer]:has(.stButton)")?.classList ?? [];
    key = [...names].find((name) => name.startsWith("st-key-")) ?? "";
  });
  new MutationObserver(() => {
    if (!key || focused?.isConnected || document.activeElement !== document.body) return;
    document
      .querySelector(`.${CSS.escape(key)}`)
      ?.querySelector("button")
      ?.focus({ preventScroll: true });
  }).observe(document.body, { childList: true, subtree: true });
}
