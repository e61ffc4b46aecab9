// Pointing at a part of the page that Choose… draws. The server finds the narrowing for it.
"use strict";

// choose(panel, pick, close) brings a drawn page to life. pick gets a request's
// address and body, and returns the server's outcome. settle picks what is ringed, and says whether it could.
function choose(panel, pick, close) {
  const [outline, find, status] = ["outline", "find-part", "pointed"].map((id) => document.getElementById(id));
  const pieces = [...outline.querySelectorAll("[data-piece]")];
  const hasOwnText = (piece) => [...piece.childNodes].some((node) => node.nodeType === Node.TEXT_NODE && node.data.trim());
  const lines = pieces.filter(hasOwnText);
  const around = (piece) => piece.parentElement.closest("[data-piece]");
  let current = null;
  // Narrower goes back toward the piece where the pointing began.
  let origin = null;

  function say(text, failed = false) {
    status.textContent = text;
    status.classList.toggle("error", failed);
  }

  function point(piece) {
    if (!piece) return;
    current?.classList.remove("pointed");
    (current = piece).classList.add("pointed");
    if (!piece.contains(origin)) origin = piece;
    if (piece.offsetHeight < outline.clientHeight) piece.scrollIntoView({ block: "nearest" });
    say(piece.innerText.slice(0, 300));
  }

  function begin(piece) {
    origin = null;
    point(piece);
    // A heading stands for what is under it, and so do its first words.
    const leads = (part) => around(part)?.firstChild === part;
    let head = piece;
    while (head && leads(head) && around(head).matches(".as-heading, .as-header")) head = around(head);
    if (head?.matches(".as-heading, .as-header") && leads(head)) point(around(head));
  }

  const wider = () => point(current ? around(current) : pieces[0]);
  const narrower = () => current && point([...current.children].find((child) => child.contains(origin)) ?? current.querySelector("[data-piece]"));

  function step(by, among = lines) {
    const at = among.indexOf(origin);
    begin(at < 0 ? among[0] : among[at + by]);
  }

  // The narrowest pieces that show every word.
  function found() {
    const words = find.value.toLowerCase().split(/\s+/).filter(Boolean);
    const has = (piece) => words.every((word) => piece.textContent.toLowerCase().includes(word));
    return words.length ? pieces.filter((piece) => has(piece) && ![...piece.children].some((child) => child.dataset.piece && has(child))) : lines;
  }

  // The last piece that was sent, and whether it could be picked.
  let sent = { piece: null, picked: true };

  async function send(asked) {
    const outcome = await pick(panel.dataset.pick, { page: panel.dataset.page, piece: asked.dataset.piece });
    if (current !== asked) return !outcome.failed;
    if (outcome.failed) {
      say(outcome.text, true);
      return false;
    }
    point(outline.querySelector(`[data-piece="${outcome.piece}"]`));
    sent.piece = current;
    if (current !== asked) say(`Widened to what can be found again: ${status.textContent}`);
    return true;
  }

  function commit() {
    sent = { piece: current, picked: !current || send(current) };
  }

  function settle() {
    if (current !== sent.piece) commit();
    return sent.picked;
  }

  panel.addEventListener("click", async ({ target }) => {
    const piece = target.closest("[data-piece]");
    if (target.id === "chosen") return (await settle()) && close();
    else if (piece) begin(piece);
    else if (target.id === "wider") wider();
    else if (target.id === "narrower") narrower();
    else return;
    commit();
  });
  find.addEventListener("input", () => {
    const [first] = found();
    if (first) begin(first);
    else say("The page does not show those words.");
  });
  panel.addEventListener("keydown", (event) => {
    const moves = {
      [outline.id]: { ArrowDown: () => step(1), ArrowUp: () => step(-1), ArrowLeft: wider, ArrowRight: narrower, Enter: commit },
      [find.id]: { ArrowDown: () => step(1, found()), ArrowUp: () => step(-1, found()), Enter: () => found().length && commit() },
    };
    const move = event.key === "Escape" ? close : moves[event.target.id]?.[event.key];
    if (!move || event.metaKey || event.ctrlKey) return;
    event.preventDefault();
    move();
  });
  const title = outline.querySelector(".title");
  if (title?.offsetTop > outline.clientHeight / 2) outline.scrollTop = title.offsetTop - 8;
  find.focus();
  return { settle };
}
