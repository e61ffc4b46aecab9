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

  // The history keeps what was typed, for Reload and Back. A browser may write it to disk, so it has no secret.
  const keepable = () => [...form.querySelectorAll("[name]:not([data-secret])")];
  const hasLogin = (text) => /\/\/[^/]*@|[?&]auth=/.test(text);

  function remember() {
    const typed = keepable().filter(({ value }) => !hasLogin(value)).map((control) => [control.name, control.type === "checkbox" ? control.checked : control.value]);
    try {
      history.replaceState(Object.fromEntries(typed), "");
    } catch {} // Safari refuses more than a few writes a second
  }

  function restore() {
    const typed = history.state;
    if (typed?.version !== form.elements.version.value) return;
    for (const control of keepable()) {
      const property = control.type === "checkbox" ? "checked" : "value";
      if (!(control.name in typed) || control[property] === typed[control.name]) continue;
      control[property] = typed[control.name];
      if (control.closest(".box")) control.closest("details")?.setAttribute("open", "");
      changed(control);
    }
  }

  function changed(control) {
    if (control.matches("[aria-invalid]")) clearError();
    if (control.matches("[data-topic]")) drawTopic(control);
    // A result speaks of the settings that were tried.
    for (const result of control.closest(".box")?.querySelectorAll("[role=status]") ?? []) result.replaceChildren();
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
    changed(target);
    remember();
  });
  form.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || !(event.metaKey || event.ctrlKey)) return;
    event.preventDefault();
    byID("save")?.click();
  });
  // It would open under the buttons, which stay in view.
  form.querySelector(".removal")?.addEventListener("toggle", ({ target }) => target.open && target.scrollIntoView({ block: "center" }));
  restore();
  remember(); // a topic that we made up may be on the phone already
})();
