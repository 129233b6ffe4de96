// Timers that run inside the page, so that the driver's own delays are not counted.
window.probes = {
  /** Milliseconds from the next `event` to the first frame in which `isDone()`. */
  arm(event, isDone) {
    return new Promise((resolve) => {
      const begin = ({ timeStamp }) => {
        const look = () => (isDone() ? resolve(performance.now() - timeStamp) : requestAnimationFrame(look));
        // After the page's own frame callback, which draws.
        setTimeout(() => requestAnimationFrame(look));
      };
      addEventListener(event, begin, { once: true });
    });
  },

  /** Milliseconds from the next `event` until the stage has drawn something for which `isDone()`. */
  armStage(event, isDone) {
    return new Promise((resolve) => {
      const begin = ({ timeStamp }) => {
        const observer = new MutationObserver(() => {
          if (!isDone()) return;
          observer.disconnect();
          resolve(performance.now() - timeStamp);
        });
        observer.observe(window.probes.stage(), { attributes: true });
      };
      addEventListener(event, begin, { once: true, capture: true });
    });
  },

  stage: () => document.querySelector("[data-testid=stage]"),

  /** New pictures a second: frames in which `read()` differs from the frame before. */
  rate(seconds, read) {
    return new Promise((resolve) => {
      const start = performance.now();
      let [count, last] = [0, read()];
      const look = () => {
        const value = read();
        if (value !== last) count++;
        last = value;
        const elapsed = (performance.now() - start) / 1000;
        if (elapsed < seconds) requestAnimationFrame(look);
        else resolve(count / elapsed);
      };
      requestAnimationFrame(look);
    });
  },
};

new MutationObserver((_changes, observer) => {
  const stage = window.probes.stage();
  if (!stage?.dataset.frame) return;
  window.firstPoints ??= Date.now();
  if (stage.ariaBusy !== "false") return;
  window.firstFit = Date.now();
  observer.disconnect();
}).observe(document, { subtree: true, attributeFilter: ["data-frame", "aria-busy"] });
