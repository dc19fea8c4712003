// Runs before a page's own scripts, and tells when the page has come to rest.
(() => {
  const PATIENCE = 3000; // After loading. Later timers and changes are tickers and carousels.
  const STILLNESS = 150;
  const timers = new Set();
  let changedAt = 0;
  let scrolls = 0;

  const changed = () => (changedAt = performance.now());
  let loadedAt = Infinity;
  addEventListener("load", () => (loadedAt = changed()));
  const isAwaited = (delay) => delay <= PATIENCE && performance.now() + delay < loadedAt + PATIENCE;

  const { setTimeout: set, clearTimeout: clear } = window;
  window.setTimeout = (work, delay, ...rest) => {
    const id = set(work, delay, ...rest);
    if (isAwaited(Number(delay) || 0)) {
      timers.add(id);
      set(() => timers.delete(id) && changed(), delay);
    }
    return id;
  };
  window.clearTimeout = (id) => {
    timers.delete(id);
    clear(id);
  };

  new MutationObserver(changed).observe(document, {
    childList: true,
    characterData: true,
    subtree: true,
  });

  // Each call also scrolls a screen further, to bring on parts that load when they are seen.
  window[Symbol.for("scrapemind.atRest")] = () => {
    const before = scrollY;
    if (document.readyState !== "complete") return false;
    if (scrolls < 10) scrollBy({ top: innerHeight, behavior: "instant" });
    if (scrollY !== before) {
      scrolls += 1;
      changed();
      return false;
    }
    return timers.size === 0 && (performance.now() - changedAt > STILLNESS || !isAwaited(0));
  };
})();
