// Keeps the work in the browser, so that neither a reload nor a new server loses it.
//
// The address holds the link. Its entry in the tab's history holds all of the work, with what a link has no
// room for: a drawing too large for it, and the drawings on other data sets.

/**
 * @typedef {object} Data
 * @property {string} visit changes when Python has forgotten this tab
 * @property {boolean} restored whether Python has taken what this tab kept
 * @property {Record<string, string>} query
 * @property {string} work
 * @property {string} language
 */

let visit = "";
let waiting = 0;
let postponed = 0;
/** @type {number[]} */
let writes = [];

/**
 * Replaced, not pushed as Streamlit would: Back should not walk through every click.
 * @param {Data} data
 */
function write({ query, work }) {
  const address = new URL(location.href);
  for (const [name, value] of Object.entries(query)) {
    if (value) address.searchParams.set(name, value);
    else address.searchParams.delete(name);
  }
  history.replaceState({ work }, "", address);
  writes.push(Date.now());
}

/** @param {{ data: Data, setTriggerValue: (name: string, value: string) => void }} component */
export default function keep({ data, setTriggerValue }) {
  document.documentElement.lang = data.language;
  if (data.visit !== visit) {
    const kept = history.state?.work;
    visit = data.visit;
    clearInterval(waiting);
    waiting = 0;
    if (kept && kept !== data.work) {
      const restore = () => setTriggerValue("restore", kept);
      waiting = setInterval(restore, 2000);
      restore();
    }
  }
  if (waiting && !data.restored) return;
  clearInterval(waiting);
  waiting = 0;

  // Browsers refuse a page that rewrites its history many times a second for long.
  writes = writes.filter((moment) => moment > Date.now() - 30_000);
  clearTimeout(postponed);
  if (writes.length < 90) write(data);
  else postponed = setTimeout(write, 400, data);
}
