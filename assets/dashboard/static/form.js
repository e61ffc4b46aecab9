// Add Watch and Edit Watch. The server does all the judging; this shows where its answers belong.
"use strict";

(() => {
  const form = document.getElementById("form");
  if (!form) return;
  const byID = (id) => document.getElementById(id);
  const trial = byID("trial");
  const values = () => new URLSearchParams(new FormData(form));
  const fields = [...form.querySelectorAll("[data-field]")];
  // Those that name the part to read, as only one at a time may.
  const pickers = fields.filter((field) => "picks" in field.dataset).map((field) => byID(field.dataset.field));
  // What a Try depends on, and what that was at the last one.
  const question = () => JSON.stringify(["url", "condition", "also", "also_value", "after", ...fields.map((field) => field.dataset.field)].map((name) => values().getAll(name)));
  let tried = null;
  // The title that was filled in from the page, which the next page may replace.
  let proposedTitle = "";
  const chosen = () => byID("condition").selectedOptions[0].dataset;
  // The condition that the value and the part were given for, and the values given for others, by their labels.
  let givenFor;
  const setAside = {};
  let partIsTyped = false;

  function refresh() {
    const about = (givenFor = chosen());
    const uses = about.uses.split(" ");
    for (const row of byID("others").children) {
      const [select, input] = row.querySelectorAll("[name]");
      const other = select.selectedOptions[0].dataset;
      uses.push(...other.uses.split(" ").filter((name) => name !== "value"));
      [input.hidden, input.placeholder, input.ariaLabel] = [!other.label, other.example, other.label];
      [select.id, input.id] = other.label ? ["", "also-" + select.value] : ["also-" + select.value, ""];
    }
    for (const field of fields) field.hidden = !uses.includes(field.dataset.field);
    byID("value").labels[0].textContent = about.label;
    byID("value").placeholder = about.example;
    byID("condition-hint").textContent = about.hint;

    // A part that is named among the rarer fields shows here too.
    const picker = pickers.find((input) => input.value && input.id !== "select" && !input.closest("[hidden]"));
    byID("picked").hidden = !picker;
    byID("picked").children[0].textContent = picker?.labels[0].textContent;
    byID("picked").children[1].textContent = picker?.value;
    byID("select").placeholder = picker ? "The part that you chose" : "The whole page";
    trial.classList.toggle("stale", tried !== null && tried !== question());
  }

  // The history keeps what was typed, for Reload and Back. Safari refuses more than a few writes a second.
  function remember(typed = String(values())) {
    try {
      history.replaceState(typed, "");
    } catch {}
  }

  function addCondition(name, value = "") {
    const row = byID("other").content.firstElementChild.cloneNode(true);
    const [select, input] = row.querySelectorAll("[name]");
    select.append(...byID("condition").cloneNode(true).options);
    [select.value, input.value] = [name, value];
    byID("others").append(row);
    return select;
  }

  function restore() {
    let typed = new URLSearchParams(history.state ?? "");
    if (typed.get("version") === form.elements.version.value) {
      for (const control of form.querySelectorAll("[name]")) {
        if (control.type === "checkbox") control.checked = typed.getAll(control.name).includes(control.value);
        else control.value = typed.get(control.name) ?? control.value;
      }
    } else typed = new URLSearchParams(byID("others").dataset.chosen);
    typed.getAll("also").forEach((name, i) => addCondition(name, typed.getAll("also_value")[i]));
  }

  function fill(set) {
    for (const [name, value] of new URLSearchParams(set)) if (name) byID(name).value = value;
    refresh();
    remember();
  }

  function fillPart(set) {
    for (const input of pickers) input.value = "";
    partIsTyped = false;
    clearError();
    fill(set);
  }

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

  const shown = {
    proposal(panel) {
      if (byID("title").value === proposedTitle) fill({ title: (proposedTitle = panel.dataset.name) });
      if (document.activeElement.id === "url") panel.querySelector("button")?.focus();
    },
    parts: (panel) => choose(panel, pick, closeChooser),
  };

  function submit(button) {
    return actions.whileBusy(button, async () => {
      await picking; // or Save would leave out the part that was just pointed at
      // What an app shares has words around the address.
      const shared = byID("url").value.match(/^[^/]*[\s<](https?:\/\/[^\s>]+)/i);
      if (shared) fill({ url: shared[1] });
      const into = button.dataset.into && byID(button.dataset.into);
      const [asked, address] = [question(), byID("url").value];
      clearError();
      into?.replaceChildren(Object.assign(document.createElement("p"), { className: "hint", textContent: "Reading the page…" }));
      if (into === trial) tried = null;
      refresh();
      const outcome = await actions.post(button.dataset.submit, values());
      if (outcome.next) {
        remember(null);
        location.assign(outcome.next);
        // Stay busy until the page has gone, so that a double click saves once.
        return new Promise((resolve) => addEventListener("pagehide", resolve, { once: true }));
      }
      if (into && into !== trial && address !== byID("url").value) return into.replaceChildren();
      if (into) into.innerHTML = outcome.html ?? "";
      if (outcome.failed) return showError(outcome, button);
      if (into === trial) {
        const unchanged = asked === question();
        fill(unchanged ? outcome.set : {});
        tried = unchanged ? question() : asked;
      }
      refresh();
      shown[into.id]?.(into.firstElementChild);
      if (into !== trial || !byID("outline")) into.scrollIntoView({ block: "nearest" });
    });
  }

  // A busy button ignores a press, so one that is pressed for the person waits until it is free.
  async function submitSoon(button, isWanted) {
    while (button.getAttribute("aria-busy")) await new Promise((resolve) => setTimeout(resolve, 100));
    if (isWanted()) submit(button);
  }

  function tryIfWhole() {
    const value = byID("value");
    submitSoon(byID("try"), () => tried !== question() && (value.value || "optional" in chosen()));
  }

  let picking;
  async function pick(address, piece) {
    const mine = (picking = actions.post(address, new URLSearchParams({ ...piece, condition: byID("condition").value })));
    const outcome = await mine;
    if (mine === picking && !outcome.failed) {
      fillPart(outcome.set);
      tryIfWhole();
    }
    return outcome;
  }

  function closeChooser() {
    byID("parts").replaceChildren();
    byID("try").focus();
  }

  function takeOffer(button) {
    for (const other of byID("proposal").querySelectorAll("button")) other.setAttribute("aria-pressed", other === button);
    const set = Object.fromEntries(new URLSearchParams(button.dataset.offer));
    // An offer may lead to another address, such as a feed's. The next one leads back.
    const panel = button.closest(".proposal").dataset;
    panel.address ??= byID("url").value;
    byID("parts").replaceChildren();
    fillPart({ url: panel.address, ...set });
    const next = byID(button.dataset.then);
    if (next.id === "try") tryIfWhole();
    else if (next.dataset.submit) submit(next);
    else next.focus();
  }

  // A price left behind would be awaited as a phrase, and a whole list taken for one item.
  function changeCondition() {
    const [was, now] = [givenFor, chosen()];
    setAside[was.label] = byID("value").value;
    byID("value").value = setAside[now.label] ?? "";
    if ("items" in now && !partIsTyped && pickers.some((input) => input.value && now.uses.split(" ").includes(input.id))) {
      fillPart({});
      submit(byID("choose"));
    }
  }

  function look() {
    const address = byID("url").value;
    submitSoon(byID("look"), () => address === byID("url").value);
  }

  form.addEventListener("submit", (event) => event.preventDefault());
  form.addEventListener("click", ({ target }) => {
    const button = target.closest("button");
    if (button?.dataset.submit) submit(button);
    else if (button?.dataset.offer) takeOffer(button);
    else if (button?.id === "and") {
      addCondition(byID("condition").value === "below" ? "in_stock" : "below").focus();
      fill();
    } else if (button?.matches("[data-drop]")) {
      button.closest(".other").remove();
      fill();
    } else if (button?.id === "unpick") {
      fillPart({});
      byID("choose").focus();
    }
  });
  form.addEventListener("input", ({ target, inputType }) => {
    if (target.id === "url") {
      byID("parts").replaceChildren();
      byID("proposal").replaceChildren();
      if (byID("title").value === proposedTitle) byID("title").value = proposedTitle = "";
      if (byID("look") && /^insertFrom(Paste|Drop)/.test(inputType)) look();
    }
    if (target.id === "condition") changeCondition();
    if (pickers.includes(target)) partIsTyped = true;
    if (target.closest("[aria-invalid]")) clearError();
    fill();
  });
  form.addEventListener("keydown", (event) => {
    if (event.key !== "Enter") return;
    if (event.metaKey || event.ctrlKey) submit(byID("save"));
    else if (event.target.id === "url" && byID("look") && !byID("value").value) look();
    else return;
    event.preventDefault();
  });
  restore();
  refresh();
  if ("look" in byID("url").dataset && byID("url").value === byID("url").defaultValue) look();
})();
