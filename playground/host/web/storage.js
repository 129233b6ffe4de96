// Where the browser keeps things. A tab's work is in its session storage. The progress in the lessons, and the
// work that was changed last, are in local storage, which all tabs share and which outlives them.

export const BASE_PATH = new URL(".", document.baseURI).pathname;
const PREFIX = `linear-playground ${BASE_PATH} `;

const navigation = /** @type {PerformanceNavigationTiming} */ (performance.getEntriesByType("navigation")[0]);
export const ARRIVAL = new URL(navigation?.name || location.href);
export const IS_EMBEDDED = window.top !== window;

/**
 * A browser may refuse storage, or have none left. The tab then goes on with its memory and its address.
 * @template T
 * @param {() => T} access
 */
export function tolerantly(access) {
  try {
    return access();
  } catch (error) {
    if (error instanceof DOMException || error instanceof SyntaxError) return undefined;
    throw error;
  }
}

/** @param {() => Storage} storage */
const store = (storage) => ({
  /** @type {(key: string) => any} */
  get: (key) => tolerantly(() => JSON.parse(storage().getItem(PREFIX + key) ?? "null")) ?? null,
  /** @type {(key: string, value: unknown) => void} */
  set: (key, value) => tolerantly(() => storage().setItem(PREFIX + key, JSON.stringify(value))),
  /** The rest of each key that starts with `start`. */
  keys: (start = "") =>
    (tolerantly(() => Object.keys(storage())) ?? [])
      .filter((key) => key.startsWith(PREFIX + start))
      .map((key) => key.slice(PREFIX.length + start.length)),
  clear() {
    for (const key of this.keys()) storage().removeItem(PREFIX + key);
  },
});

export const tabStore = store(() => sessionStorage);
export const sharedStore = store(() => localStorage);

/** @param {(key: string) => void} listener called when another tab writes to the shared store */
export function onSharedChange(listener) {
  addEventListener("storage", ({ key }) => key?.startsWith(PREFIX) && listener(key.slice(PREFIX.length)));
}

// A reload that first finds no server comes back as a new visit, but to the very address that the tab was at.
const inView = tabStore.get("in view");
const isReload = navigation?.type === "reload" || inView?.address === ARRIVAL.href;

/**
 * Names the work of this tab. A reload or Back finds it again, and any other address starts anew.
 * An embedded page is loaded afresh with the page around it, so it goes by the address that it was given.
 * @type {string}
 */
export const WORK_ID =
  history.state?.workId ??
  (IS_EMBEDDED ? ARRIVAL.href : isReload ? inView?.workId : null) ??
  Math.random().toString(36).slice(2);

/** Call this whenever the address changes. */
export function noteAddress() {
  if (!IS_EMBEDDED) tabStore.set("in view", { workId: WORK_ID, address: location.href });
}
noteAddress();
