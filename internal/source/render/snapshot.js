// Returns the page as it is shown: with the inside of its web components, and with
// what a style sheet hides marked as hidden.
((limit) => {
  const inert = document.implementation.createHTMLDocument();
  const neverShown = /^(script|style|link|meta|template|option|optgroup)$/;
  const copy = (node, visible) => {
    const twin = inert.importNode(node, false);
    if (!(node instanceof Element) || node.localName === "noscript") return twin;
    visible ||= node === document.body;
    if (visible && !neverShown.test(node.localName) && getComputedStyle(node).display === "none") {
      twin.setAttribute("hidden", "");
    }
    const slotted = node instanceof HTMLSlotElement ? node.assignedNodes() : [];
    for (const child of slotted.length ? slotted : (node.shadowRoot ?? node).childNodes) {
      twin.appendChild(copy(child, visible));
    }
    return twin;
  };
  const html = "<!DOCTYPE html>" + (document.documentElement ? copy(document.documentElement, false).outerHTML : "");
  return { url: location.href, html: html.slice(0, limit + 1) };
})
