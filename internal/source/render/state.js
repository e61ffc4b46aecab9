// Says how far the page has got, with a hash of its text.
(() => {
  const text = document.documentElement?.textContent ?? "";
  let hash = 0;
  for (let i = 0; i < text.length; i++) hash = (Math.imul(hash, 31) + text.charCodeAt(i)) | 0;
  return { ready: document.readyState, timers: window.__apolloTimers ?? 0, hash };
})();
