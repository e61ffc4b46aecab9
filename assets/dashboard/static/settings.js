// The form of a channel or the model. The server does all the judging; this shows where its answers belong.
"use strict";

(() => {
  const byID = (id) => document.getElementById(id);
  const paragraph = (className, textContent) => Object.assign(document.createElement("p"), { className, textContent });

  // What a Save said is shown once, on the page that it led to.
  const saved = byID("saved");
  if (saved) saved.textContent = sessionStorage.getItem("saved") ?? "";
  sessionStorage.removeItem("saved");

  const form = byID("entry");
  if (!form) return;

  function clearError() {
    byID("entry-error")?.remove();
    for (const control of form.querySelectorAll("[aria-invalid]")) {
      control.removeAttribute("aria-invalid");
      control.removeAttribute("aria-describedby");
    }
  }

  function showError(text, control) {
    const error = Object.assign(paragraph("error", text), { id: "entry-error" });
    error.setAttribute("role", "alert");
    control.closest(".field, .whole").append(error);
    control.closest("details")?.setAttribute("open", "");
    control.setAttribute("aria-invalid", "true");
    control.setAttribute("aria-describedby", error.id);
    control.focus();
    error.scrollIntoView({ block: "nearest" });
  }

  async function send(button) {
    const { send: address, result, waiting } = button.dataset;
    const into = result && byID(result);
    clearError();
    into?.replaceChildren(paragraph("", waiting ?? "Trying it. If you are asked for permission, choose Allow."));
    const outcome = await actions.post(address, new URLSearchParams(new FormData(form)));
    if (outcome.next) {
      sessionStorage.setItem("saved", outcome.text);
      location.replace(outcome.next);
      // Stay busy until the page has gone.
      return new Promise((resolve) => addEventListener("pagehide", resolve, { once: true }));
    }
    const field = outcome.field && form.elements[outcome.field];
    if (into) into.innerHTML = outcome.html ?? "";
    if (field || !into) showError(outcome.text, field || button);
    else if (outcome.text) into.append(paragraph(outcome.failed ? "error" : "", outcome.text));
  }

  async function drawTopic(input) {
    const address = input.value;
    const outcome = await actions.post(byID("topic").dataset.address, new URLSearchParams({ address }));
    if (input.value === address) byID("topic").innerHTML = outcome.html ?? "";
  }

  form.addEventListener("submit", (event) => event.preventDefault());
  form.addEventListener("click", ({ target }) => {
    const button = target.closest("button[data-send]");
    if (button) actions.whileBusy(button, () => send(button));
  });
  form.addEventListener("input", ({ target }) => {
    if (target.matches("[aria-invalid]")) clearError();
    if (target.matches("[data-topic]")) drawTopic(target);
    // A result speaks of the settings that were tried.
    if (target.closest(".box").contains(byID("test"))) byID("tested").replaceChildren();
  });
  form.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || !(event.metaKey || event.ctrlKey)) return;
    event.preventDefault();
    byID("save")?.click();
  });
})();
