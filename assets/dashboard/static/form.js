// Add Watch and Edit Watch. The server does all the judging; this shows where its answers belong.
"use strict";

(() => {
  const form = document.getElementById("form");
  if (!form) return;
  const byID = (id) => document.getElementById(id);
  const draft = openDraft(form);
  const [address, trial] = [byID("url"), byID("trial")];
  // The question of the last Try.
  let tried = null;
  // The page that Choose… drew, while it is open.
  let chooser = null;

  function clearError() {
    byID("form-error")?.remove();
    for (const control of form.querySelectorAll("[aria-invalid]")) {
      control.removeAttribute("aria-invalid");
      control.removeAttribute("aria-describedby");
    }
  }

  // An error that names no field on show stands beside the button that was pressed.
  function showError({ text, field, html }, button) {
    let control = field && byID(field);
    if (!control || control.closest("[hidden]")) control = button;
    const error = Object.assign(document.createElement("p"), { id: "form-error", className: "error", textContent: text });
    if (html) error.insertAdjacentHTML("beforeend", " " + html);
    error.setAttribute("role", "alert");
    control.closest(".field, .whole").append(error);
    control.closest("details")?.setAttribute("open", "");
    control.setAttribute("aria-invalid", "true");
    control.setAttribute("aria-describedby", error.id);
    control.focus();
    error.scrollIntoView({ block: "nearest" });
  }

  // An address comes with the words, quotes and full stop of the text that it was copied from. What is put back stays.
  function tidyAddress() {
    const text = address.value.trim();
    if (text === address.defaultValue || text === draft.notes.untidy) return;
    const inner = text.match(/^[^/]*[\s<"'“‘„«(](https?:\/\/[^\s>"”“»]+)/i)?.[1] ?? text.replace(/^["'“‘„«<](.*)["'”“’»>][.,]?$/, "$1");
    const end = inner === text ? /[.,]$/ : inner.includes("(") ? /[.,'’]+$/ : /[.,'’)]+$/;
    if (inner.replace(end, "") === text) return;
    draft.notes.untidy = text;
    draft.fill({ url: inner.replace(end, "") });
  }

  const shown = {
    proposal(panel) {
      Object.assign(draft.notes, { page: address.value, proposal: panel.outerHTML });
      draft.fill(draft.isTyped("title") ? "" : { title: panel.dataset.name });
      if (document.activeElement === address) panel.querySelector("button")?.focus();
    },
    parts(panel) {
      chooser = choose(panel, pick, () => {
        closeChooser();
        byID("try").focus();
      });
    },
  };

  function closeChooser() {
    chooser = null;
    byID("parts").replaceChildren();
  }

  // A press by the person takes the part that is ringed. One made for them leaves the ring free to move.
  function submit(button, { pressed = true } = {}) {
    return actions.whileBusy(button, async () => {
      if (pressed && chooser && button.id !== "choose" && !(await chooser.settle())) return;
      tidyAddress();
      const into = button.dataset.into && byID(button.dataset.into);
      const [asked, askedOf] = [draft.question(), address.value];
      clearError();
      if (button.id === "choose") closeChooser();
      into?.replaceChildren(Object.assign(document.createElement("p"), { className: "hint", textContent: "Reading the page…" }));
      if (into === trial) tried = null;
      draft.update();
      const outcome = await actions.post(button.dataset.submit, draft.values());
      if (outcome.next) {
        draft.forget();
        location.assign(outcome.next);
        // Stay busy until the page has gone, so that a double click saves once.
        return new Promise((resolve) => addEventListener("pagehide", resolve, { once: true }));
      }
      if (into && askedOf !== address.value) return into.replaceChildren();
      if (into) into.innerHTML = outcome.html ?? "";
      const unchanged = asked === draft.question();
      if (unchanged) draft.fill(outcome.set, { found: true });
      if (outcome.failed) return showError(outcome, button);
      if (into === trial) tried = unchanged ? draft.question() : asked;
      shown[into.id]?.(into.firstElementChild);
      draft.update();
      if (into !== trial || !chooser) into.scrollIntoView({ block: "nearest" });
    });
  }

  // A busy button ignores a press, so one that is pressed for the person waits until it is free.
  async function submitSoon(button, isWanted) {
    while (button.getAttribute("aria-busy")) await new Promise((resolve) => setTimeout(resolve, 100));
    if (isWanted()) submit(button, { pressed: false });
  }

  function tryIfWhole() {
    submitSoon(byID("try"), () => tried !== draft.question() && draft.conditions().every(({ isWhole }) => isWhole));
  }

  function look() {
    const pasted = address.value;
    submitSoon(byID("look"), () => pasted === address.value);
  }

  let picking;
  async function pick(to, piece) {
    const from = chooser;
    const mine = (picking = actions.post(to, new URLSearchParams([...Object.entries(piece), ...draft.conditions().map(({ name }) => ["condition", name])])));
    const outcome = await mine;
    if (mine === picking && from === chooser && !outcome.failed) {
      clearError();
      draft.fill(outcome.set);
      tryIfWhole();
    }
    return outcome;
  }

  function takeOffer(button) {
    closeChooser();
    clearError();
    const next = byID(offerOf(button, draft).press());
    if (next.id === "try") tryIfWhole();
    else if (next.dataset.submit) submit(next);
    else next.focus();
    if (trial.contains(button)) next.focus();
  }

  function addCondition() {
    const asked = draft.conditions();
    const likely = draft.isList() ? ["contains", "below", "earlier_than"] : asked[0].about.uses.includes("variant") ? ["in_stock", "below", "above"] : ["contains", "lacks"];
    clearError();
    draft.setConditions([...asked, { name: likely.find((name) => !asked.some((other) => other.name === name)) ?? "matches" }]);
    draft.update();
    draft.conditions().at(-1).select.focus();
  }

  function dropCondition(dropped) {
    clearError();
    draft.setConditions(draft.conditions().filter(({ row }) => row !== dropped));
    draft.update();
    draft.conditions().at(-1).select.focus();
  }

  form.addEventListener("drafted", () => {
    trial.classList.toggle("stale", tried !== null && tried !== draft.question());
    for (const button of form.querySelectorAll("[data-then]")) button.setAttribute("aria-pressed", offerOf(button, draft).isTaken());
  });
  form.addEventListener("submit", (event) => event.preventDefault());
  form.addEventListener("click", ({ target }) => {
    const button = target.closest("button");
    if (button?.dataset.submit) submit(button);
    else if (button?.dataset.then) takeOffer(button);
    else if (button?.matches("[data-and]")) addCondition();
    else if (button?.matches("[data-drop]")) dropCondition(button.closest(".condition"));
    else if (button?.id === "unpick") {
      closeChooser();
      clearError();
      draft.fill({ select: "" });
      byID("choose").focus();
    }
  });
  form.addEventListener("input", ({ target, inputType }) => {
    if (!target.name) return;
    const hadPart = draft.part();
    if (target === address || target.closest("[data-picks]")) closeChooser();
    if (target === address) {
      tried = null;
      for (const panel of [byID("proposal"), trial]) panel.replaceChildren();
    }
    if (target.closest("[aria-invalid]")) clearError();
    draft.typed(target);
    if (target === address && /^insertFrom(Paste|Drop)/.test(inputType)) {
      draft.notes.untidy = "";
      tidyAddress();
      if (byID("look")) look();
    }
    // The part would have been taken for one item.
    if (target.name === "condition" && hadPart && !draft.part() && draft.isList()) submit(byID("choose"));
  });
  form.addEventListener("keydown", (event) => {
    if (event.key !== "Enter") return;
    if (event.metaKey || event.ctrlKey) submit(byID("save"));
    else if (event.target === address && byID("look") && !byID("value").value) look();
    else return;
    event.preventDefault();
  });
  byID("proposal").innerHTML = draft.notes.proposal;
  draft.update();
  if ("look" in address.dataset && address.value === address.defaultValue && !draft.notes.proposal) look();
})();
