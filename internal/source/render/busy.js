// Runs before a page's own scripts. It counts the short timers that have yet to
// fire, since a page often fills itself in from one.
(() => {
  const pending = new Set();
  const { setTimeout: set, clearTimeout: clear } = window;
  window.setTimeout = (handler, delay, ...args) => {
    const id = set(handler, delay, ...args);
    if (!(delay > 5000)) {
      pending.add(id);
      set(() => pending.delete(id), delay);
    }
    return id;
  };
  window.clearTimeout = (id) => {
    pending.delete(id);
    clear(id);
  };
  Object.defineProperty(window, "__apolloTimers", { get: () => pending.size });
})();
