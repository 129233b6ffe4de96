// What a finger on a plot means. A swipe up or down belongs to the browser, which scrolls and cancels the pointer.

const HOLD_MS = 250;
const SLOP = 10; // pixels that a finger at rest may wander

/**
 * Call `tap` for a tap, or `takeHold` once the finger has rested or has set off sideways.
 * @param {HTMLElement} area
 * @param {PointerEvent} press
 * @param {() => void} tap
 * @param {() => boolean} takeHold returns whether there was anything to take hold of
 */
export function awaitIntent(area, press, tap, takeHold) {
  const listening = new AbortController();
  const options = { signal: listening.signal, capture: true };
  const tryHolding = () => takeHold() && giveUp();
  const timer = setTimeout(tryHolding, HOLD_MS);
  function giveUp() {
    clearTimeout(timer);
    listening.abort();
  }
  /** @param {PointerEvent} event */
  function moved({ clientX, clientY }) {
    const [across, down] = [Math.abs(clientX - press.clientX), Math.abs(clientY - press.clientY)];
    if (Math.hypot(across, down) < SLOP) return;
    giveUp();
    if (across > 1.5 * down) takeHold();
  }
  addEventListener("pointermove", moved, options);
  addEventListener("pointerup", () => clearTimeout(timer), options);
  for (const type of ["pointercancel", "pointerdown"]) addEventListener(type, giveUp, options);
  // The browser sends no click for a touch that only stops a scroll.
  area.addEventListener("click", tap, { ...options, once: true });
}
