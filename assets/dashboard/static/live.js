// Keeps the page up to date. While it is on show it asks for itself again, and
// changes only the nodes that differ, so that focus, selection and typing survive.
"use strict";

const live = (() => {
  const shortestRest = 1000;
  const longestRest = 5000;
  const answerWithin = 15000;
  let revision = document.documentElement.dataset.revision;
  let timer;
  let latest = 0;

  // Makes the children of node like those of model. An element with an id is only
  // ever matched with its namesake, wherever that was.
  function morphChildren(node, model, known) {
    const wanted = [...model.childNodes];
    const ids = new Set(wanted.map((child) => child.id));
    for (const child of [...node.children]) {
      if (child.id && !ids.has(child.id)) child.remove();
    }
    const spare = [...node.childNodes].filter((child) => !child.id);
    const children = wanted.map((want) => {
      const i = want.id ? -1 : spare.findIndex((child) => child.nodeName === want.nodeName);
      let child = want.id ? known.get(want.id) : spare[i];
      if (i >= 0) spare.splice(i, 1);
      if (child?.nodeName !== want.nodeName) {
        if (child?.parentNode === node) child.remove();
        child = document.importNode(want, false);
      }
      return child;
    });
    for (const child of spare) child.remove();
    children.forEach((child, i) => {
      const place = i === 0 ? node.firstChild : children[i - 1].nextSibling;
      if (child !== place) node.insertBefore(child, place);
      morph(child, wanted[i], known);
    });
  }

  function morph(node, model, known) {
    if (node.isEqualNode(model)) return;
    if (node.nodeType !== Node.ELEMENT_NODE) {
      node.nodeValue = model.nodeValue;
      return;
    }
    if (node.hasAttribute("data-keep")) return;
    for (const name of node.getAttributeNames()) {
      if (name !== "aria-busy" && name !== "open" && !model.hasAttribute(name)) node.removeAttribute(name);
    }
    for (const { name, value } of model.attributes) {
      if (node.getAttribute(name) !== value) node.setAttribute(name, value);
    }
    morphChildren(node, model, known);
  }

  // Each of these notes something about the reader's place, and returns what restores it.

  function holdFocus() {
    const focused = document.activeElement;
    const watch = focused?.closest(".watch, .one");
    const region = focused?.closest("[data-live]");
    const inView = (element) => {
      const { top, bottom } = element.getBoundingClientRect();
      return bottom > 0 && top < innerHeight;
    };
    const place = region && inView(focused) ? focused.getBoundingClientRect().top : null;
    return () => {
      if (!region) return;
      // Never another button, which the next Enter would press.
      let heir = [focused, watch?.querySelector("[id^=title-]"), region].find((element) => element?.isConnected);
      if (place !== null && (heir === region || !inView(heir))) {
        const rows = [...region.querySelectorAll(".watch")].filter(inView);
        const row = rows.find((row) => row.getBoundingClientRect().bottom > place) ?? rows.at(-1);
        heir = row?.querySelector("[id^=title-]") ?? heir;
      }
      if (document.activeElement !== heir) heir.focus({ preventScroll: true });
    };
  }

  function holdSelection() {
    const selection = getSelection();
    const ends = () => [selection.anchorNode, selection.anchorOffset, selection.focusNode, selection.focusOffset];
    const was = selection.isCollapsed ? null : ends();
    return () => {
      if (!was || ends().every((end, i) => end === was[i])) return;
      const [anchor, from, focus, to] = was;
      const within = (node, offset) => Math.min(offset, node.length ?? node.childNodes.length);
      if (anchor.isConnected && focus.isConnected) {
        selection.setBaseAndExtent(anchor, within(anchor, from), focus, within(focus, to));
      }
    };
  }

  // Safari has no scroll anchoring of its own.
  function holdScroll() {
    const marks = [];
    for (const element of scrollY > 0 ? document.querySelectorAll(".watch, .one, .one ~ section, .field") : []) {
      const { top, bottom } = element.getBoundingClientRect();
      if (bottom > 0 && top < innerHeight) marks.push({ element, top, parent: element.parentNode });
    }
    return () => {
      const mark = marks.find(({ element, parent }) => element.isConnected && element.parentNode === parent);
      if (mark) scrollBy(0, mark.element.getBoundingClientRect().top - mark.top);
    };
  }

  function show(html) {
    const page = new DOMParser().parseFromString(html, "text/html");
    // A watch that could not be shown is back, and this is its form.
    if (document.getElementById("content") && !page.getElementById("content")) return location.reload();
    const restorers = [holdScroll(), holdFocus(), holdSelection()];
    for (const region of document.querySelectorAll("[data-live]")) {
      const model = page.getElementById(region.id);
      const known = new Map([...region.querySelectorAll("[id]")].map((element) => [element.id, element]));
      if (model) morph(region, model, known);
    }
    for (const restore of restorers) restore();
    document.dispatchEvent(new Event("updated"));
    document.title = page.title;
    revision = page.documentElement.dataset.revision;
  }

  // Returns the page, "" if it is as it was, or null if the agent does not answer.
  async function load(held) {
    const abort = new AbortController();
    const limit = setTimeout(() => abort.abort(), answerWithin);
    try {
      const response = await fetch(location.href, { headers: { "X-Revision": held }, signal: abort.signal });
      if (response.status === 204) return "";
      return response.headers.get("Content-Type")?.startsWith("text/html") ? await response.text() : null;
    } catch {
      return null;
    } finally {
      clearTimeout(limit);
    }
  }

  async function poll() {
    clearTimeout(timer);
    const turn = ++latest;
    const started = performance.now();
    const html = await load(revision);
    if (turn !== latest) return;
    document.getElementById("stopped").hidden = html !== null;
    document.body.classList.toggle("stopped", html === null);
    // A page that is slow to update is updated less often.
    const rest = () => Math.min(Math.max(shortestRest, 10 * (performance.now() - started)), longestRest);
    try {
      if (html) show(html);
    } finally {
      if (!document.hidden) timer = setTimeout(poll, rest());
    }
  }

  function refresh() {
    revision = "";
    return poll();
  }

  // The view is kept in the address, so that Back and Reload come back to it.
  function view(name, value) {
    const address = new URL(location.href);
    if (value) address.searchParams.set(name, value);
    else address.searchParams.delete(name);
    history.replaceState(null, "", address);
    refresh();
  }

  const filter = document.getElementById("filter");
  let typing;
  filter?.addEventListener("input", () => {
    clearTimeout(typing);
    typing = setTimeout(() => view("filter", filter.value), 120);
  });
  document.addEventListener("keydown", (event) => {
    if (filter && event.key === "/" && event.target !== filter && !event.metaKey && !event.ctrlKey) {
      event.preventDefault();
      filter.select();
      filter.focus();
    }
  });
  document.addEventListener("click", ({ target }) => {
    const more = target.closest("[data-section]");
    if (more) view(more.dataset.section, more.dataset.limit);
  });
  document.addEventListener("visibilitychange", () => (document.hidden ? clearTimeout(timer) : poll()));
  timer = setTimeout(poll, shortestRest);

  return { refresh };
})();
