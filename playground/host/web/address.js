// The address bar: it holds the link to what is on screen, and its history entry names the tab's work.
import { noteAddress, WORK_ID } from "./storage.js";

let postponed = 0;
/** @type {number[]} */
let writes = [];

/**
 * Replaced, not pushed as Streamlit would: Back should not walk through every click.
 * @param {Record<string, string>} query an empty value removes its parameter
 */
export function writeAddress(query) {
  clearTimeout(postponed);
  const address = new URL(location.href);
  for (const [name, value] of Object.entries(query)) {
    if (value) address.searchParams.set(name, value);
    else address.searchParams.delete(name);
  }
  if (address.href === location.href && history.state?.workId === WORK_ID) return;
  // Browsers refuse a page that rewrites its history many times a second for long.
  writes = writes.filter((moment) => moment > Date.now() - 30_000);
  if (writes.length >= 90) {
    postponed = setTimeout(writeAddress, 400, query);
    return;
  }
  history.replaceState({ workId: WORK_ID }, "", address);
  writes.push(Date.now());
  noteAddress();
}
