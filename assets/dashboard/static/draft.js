// The one watch that the form holds. Its values are those of the controls, so what is shown is what is saved.
"use strict";

function openDraft(form) {
  const byID = (id) => document.getElementById(id);
  const rows = byID("conditions");
  const fields = [...form.querySelectorAll("[data-field]")];
  // Those that name the part to read, as only one at a time may.
  const pickers = fields.filter((field) => "picks" in field.dataset).map((field) => byID(field.dataset.field));
  const values = () => new URLSearchParams(new FormData(form));
  const part = () => pickers.find((input) => input.value && !input.closest("[hidden]"));

  // What the controls cannot say. It is kept with them, for Reload and Back.
  const notes = {
    // The fields that were filled in, and not typed. They go when the address does.
    filled: [],
    // What the part to read is good for, unless it was typed: "one part", or the reading that it was found for.
    partFor: null,
    // The condition that came with a size, and goes with it.
    implied: "",
    // The address as it was before it was tidied.
    untidy: "",
    // The address that was looked at, and what was proposed for it.
    page: "",
    proposal: "",
  };

  function conditions() {
    return [...rows.children].map((row) => {
      const [select, input] = row.querySelectorAll("[name]");
      const about = select.selectedOptions[0].dataset;
      return { name: select.value, value: input.value, isWhole: Boolean(input.value) || "optional" in about, about, row, select, input };
    });
  }

  const isList = () => conditions().some(({ about }) => "items" in about);
  const reading = () => (isList() ? "a list" : JSON.stringify([values().getAll("condition"), byID("variant").value]));

  // What a Try depends on.
  const question = () => JSON.stringify(["url", "condition", "value", "after", ...fields.map((field) => field.dataset.field)].map((name) => values().getAll(name)));

  function setConditions(wanted) {
    while (rows.children.length < wanted.length) rows.append(rows.firstElementChild.cloneNode(true));
    while (rows.children.length > wanted.length) rows.lastElementChild.remove();
    conditions().forEach(({ select, input }, i) => ([select.value, input.value] = [wanted[i].name, wanted[i].value ?? ""]));
  }

  function set(name, value) {
    const control = byID(name);
    if (control.type === "checkbox") control.checked = Boolean(value);
    else control.value = value;
    notes.filled = notes.filled.filter((other) => other !== name);
  }

  function dropPart() {
    for (const input of pickers) set(input.id, "");
    if (notes.filled.includes("decimal")) set("decimal", "");
    notes.partFor = null;
  }

  // A part that was found suits only the conditions that it was found for. One that was picked suits any but a list.
  function fill(query, { found = false } = {}) {
    const given = new URLSearchParams(query ?? "");
    const namesPart = pickers.some((input) => given.has(input.id));
    if (namesPart) dropPart();
    for (const [name, value] of given) {
      set(name, value);
      if (value && name !== "url") notes.filled.push(name);
      if (value && !pickers.includes(byID(name))) byID(name).closest("details")?.setAttribute("open", "");
    }
    if (namesPart) notes.partFor = found || isList() ? reading() : "one part";
    update();
  }

  // Whether a field holds just this. Every picker stands for the part to read.
  function has(name, value) {
    const control = byID(name);
    if (pickers.includes(control) && !value) return !part();
    return control.type === "checkbox" ? control.checked === Boolean(value) : control.value === value;
  }

  const isTyped = (name) => byID(name).value !== "" && !notes.filled.includes(name);

  // A price left behind would be awaited as a phrase, so each value waits under its label.
  const setAside = {};

  function typed(control) {
    if (control.id === "url") {
      if (pickers.some((input) => notes.filled.includes(input.id))) dropPart();
      for (const name of notes.filled) set(name, "");
      notes.page = notes.proposal = "";
    } else if (control.name === "condition") {
      const { input, about } = conditions().find(({ select }) => select === control);
      setAside[input.labels[0].textContent] = input.value;
      input.value = setAside[about.label] ?? "";
      notes.implied = "";
    } else if (pickers.includes(control)) {
      notes.partFor = null;
    }
    notes.filled = notes.filled.filter((name) => name !== control.id);
    update();
  }

  function drawConditions() {
    const all = conditions();
    const list = all.findIndex(({ about }) => "items" in about);
    all.forEach(({ row, select, input, about }, i) => {
      const [lead, label] = row.querySelectorAll("label");
      const suffix = i ? `-${i + 1}` : "";
      const ofItems = list >= 0 && i !== list;
      // The rows under a list do the work of its own phrase.
      const isSpare = i === list && all.length > 1 && !input.value && input !== document.activeElement;
      [lead.htmlFor, label.htmlFor] = [select.id, input.id] = ["condition" + suffix, "value" + suffix];
      lead.textContent = ofItems ? (i === (list ? 0 : 1) ? "Only those that" : "and that") : i ? "and" : "Tell me when";
      for (const option of select.options) {
        option.text = (ofItems && option.dataset.ofItems) || option.dataset.offer;
        option.hidden = option.disabled = ofItems && !option.dataset.ofItems && !option.selected;
      }
      [label.textContent, input.placeholder, input.parentElement.hidden] = [about.label, about.example, !about.label || isSpare];
      row.querySelector(".hint").textContent = all.length > 1 ? "" : about.hint;
      row.querySelector("[data-and]").hidden = i < all.length - 1 || "alone" in about;
    });
    const uses = all.flatMap(({ about }) => about.uses.split(" ")).filter((name) => list < 0 || name !== "variant");
    for (const field of fields) field.hidden = !uses.includes(field.dataset.field);
  }

  // A part that is named among the rarer fields shows beside Choose… too.
  function drawPart() {
    const picker = part()?.id === "select" ? null : part();
    byID("picked").hidden = !picker;
    byID("picked").children[0].textContent = picker?.labels[0].textContent;
    byID("picked").children[1].textContent = picker?.value;
    byID("select").placeholder = picker ? "The part that you chose" : "The whole page";
  }

  function update() {
    if (notes.partFor === "one part" ? isList() : notes.partFor && notes.partFor !== reading()) dropPart();
    drawConditions();
    drawPart();
    remember({ values: String(values()), notes });
    form.dispatchEvent(new Event("drafted"));
  }

  // Safari refuses more than a few writes a second.
  function remember(state) {
    try {
      history.replaceState(state, "");
    } catch {}
  }

  const kept = new URLSearchParams(history.state?.values ?? "");
  if (kept.get("version") === form.elements.version.value) {
    setConditions(kept.getAll("condition").map((name, i) => ({ name, value: kept.getAll("value")[i] })));
    for (const control of form.querySelectorAll("[name]:not(.condition *)")) {
      if (control.type === "checkbox") control.checked = kept.getAll(control.name).includes(control.value);
      else control.value = kept.get(control.name) ?? control.value;
    }
    Object.assign(notes, history.state.notes);
  } else if (part() && !isList()) {
    notes.partFor = "one part";
  }

  return { notes, values, question, conditions, setConditions, isList, part, has, isTyped, fill, typed, update, forget: () => remember(null) };
}
