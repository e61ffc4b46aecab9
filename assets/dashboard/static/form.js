// Add Watch and Edit Watch. The server does all the judging; this shows where its answers belong.
"use strict";

(() => {
  const form = document.getElementById("form");
  if (!form) return;
  const byID = (id) => document.getElementById(id);
  const trial = byID("trial");
  const values = () => new URLSearchParams(new FormData(form));
  // What a Try depends on, and what that was at the last one.
  const fields = [...form.querySelectorAll("[data-field]")];
  const question = () => JSON.stringify(["url", "condition", ...fields.map((field) => field.dataset.field)].map((name) => values().get(name)));
  let tried = null;

  function fitCondition() {
    const about = byID("condition").selectedOptions[0].dataset;
    for (const field of fields) field.hidden = !about.uses.split(" ").includes(field.dataset.field);
    byID("value").labels[0].textContent = about.label;
    byID("value").placeholder = about.example;
    byID("condition-hint").textContent = about.hint;
  }

  function markStale() {
    trial.classList.toggle("stale", tried !== null && tried !== question());
  }

  function clearError() {
    byID("form-error")?.remove();
    for (const control of form.querySelectorAll("[aria-invalid]")) {
      control.removeAttribute("aria-invalid");
      control.removeAttribute("aria-describedby");
    }
  }

  // An error that names no field on show stands beside the button that was pressed.
  function showError({ text, field }, button) {
    let control = field && byID(field);
    if (!control || control.closest("[hidden]")) control = button;
    const error = Object.assign(document.createElement("p"), { id: "form-error", className: "error", textContent: text });
    error.setAttribute("role", "alert");
    control.closest(".field, .whole").append(error);
    control.closest("details")?.setAttribute("open", "");
    control.setAttribute("aria-invalid", "true");
    control.setAttribute("aria-describedby", error.id);
    control.focus();
    error.scrollIntoView({ block: "nearest" });
  }

  function submit(button) {
    return actions.whileBusy(button, async () => {
      const into = button.dataset.into && byID(button.dataset.into);
      const asked = question();
      clearError();
      into?.replaceChildren(Object.assign(document.createElement("p"), { className: "hint", textContent: "Reading the page…" }));
      if (into === trial) tried = null;
      markStale();
      const outcome = await actions.post(button.dataset.submit, values());
      if (outcome.next) {
        location.assign(outcome.next);
        // Stay busy until the page has gone, so that a double click saves once.
        return new Promise((resolve) => addEventListener("pagehide", resolve, { once: true }));
      }
      if (into) into.innerHTML = outcome.html ?? "";
      if (outcome.failed) return showError(outcome, button);
      if (into === trial) tried = asked;
      markStale();
      into.querySelector("input")?.focus();
      into.scrollIntoView({ block: "nearest" });
    });
  }

  function choosePart(part) {
    const { key, value } = part.dataset;
    byID("select").value = byID("jq").value = "";
    byID(key).value = value;
    byID(key).closest("details")?.setAttribute("open", "");
    byID("parts").replaceChildren();
    byID("try").focus();
    if (byID("value").value || byID("value").closest("[hidden]")) submit(byID("try"));
  }

  form.addEventListener("submit", (event) => event.preventDefault());
  form.addEventListener("click", ({ target }) => {
    const button = target.closest("button");
    if (button?.dataset.submit) submit(button);
    else if (button?.dataset.key) choosePart(button);
  });
  form.addEventListener("input", ({ target }) => {
    if (target.id === "find-part") {
      const words = target.value.toLowerCase().split(/\s+/);
      for (const item of byID("parts").querySelectorAll("li")) {
        item.hidden = !words.every((word) => item.textContent.toLowerCase().includes(word));
      }
    }
    if (target.id === "url") byID("parts").replaceChildren();
    if (target.closest("[aria-invalid]")) clearError();
    fitCondition();
    markStale();
  });
  form.addEventListener("keydown", (event) => {
    if (event.key === "Enter" && (event.metaKey || event.ctrlKey)) {
      event.preventDefault();
      submit(byID("save"));
    } else if (event.key === "Enter" && event.target.id === "find-part") {
      event.preventDefault();
      byID("parts").querySelector("li:not([hidden]) button")?.click();
    } else if (event.key === "Escape" && event.target.closest("#parts")) {
      byID("parts").replaceChildren();
      byID("choose").focus();
    }
  });
  fitCondition();
})();
