// Carries out what a button asks for, and shows its progress and its outcome.
"use strict";

const actions = (() => {
  const askAgainAfter = 400;
  const toastShownFor = 6000;
  const mostToasts = 3;
  const slipWithin = 1500;

  // Slow work answers with a job to ask about, so that it holds no connection.
  async function post(address, body) {
    try {
      // Under no-referrer, an older Safari would name its origin as "null" and be refused.
      let outcome = await (await fetch(address, { method: "POST", body, referrerPolicy: "same-origin" })).json();
      while (outcome.job) {
        await new Promise((resolve) => setTimeout(resolve, askAgainAfter));
        outcome = await (await fetch(outcome.job)).json();
      }
      return outcome;
    } catch {
      live.refresh();
      return { failed: true, text: "Apollo Bar did not answer, so that may not have been done." };
    }
  }

  // A busy button is not disabled, since that would take the keyboard's focus from it.
  async function whileBusy(button, work) {
    if (button.getAttribute("aria-busy")) return;
    button.setAttribute("aria-busy", "true");
    try {
      await work();
    } finally {
      button.removeAttribute("aria-busy");
    }
  }

  // A failure stays until it is closed, another button is pressed, or its watch recovers.
  function toast({ text, failed, while: about }) {
    if (!text) return;
    const toasts = document.getElementById("toasts");
    const element = document.getElementById("toast").content.firstElementChild.cloneNode(true);
    element.querySelector("p").textContent = text;
    element.querySelector("button").addEventListener("click", () => element.remove());
    element.classList.toggle("failed", Boolean(failed));
    if (about) element.dataset.while = about;
    toasts.append(element);
    if (toasts.children.length > mostToasts) toasts.firstElementChild.remove();
    if (!failed) setTimeout(() => element.remove(), toastShownFor);
  }

  // The dialog's buttons call this. Its close event comes late, and could answer the next question.
  let answer;

  function ask(dialog) {
    dialog.showModal();
    return new Promise((resolve) => (answer = resolve));
  }

  async function confirmed(button) {
    const name = button.dataset.confirm;
    const dialog = document.getElementById(button.dataset.dialog ?? "confirm");
    dialog.querySelector("bdi").textContent = name;
    // An entry that is known only by its line may have become another meanwhile.
    return (await ask(dialog)) !== "cancel" && button.dataset.confirm === name;
  }

  async function press(button) {
    const { post: address, channel, into, confirm } = button.dataset;
    if (confirm && !(await confirmed(button))) return;
    await whileBusy(button, async () => {
      for (const failure of document.querySelectorAll(".toast.failed")) failure.remove();
      const beside = into && document.getElementById(into);
      if (beside) beside.textContent = "";
      const outcome = await post(address, new URLSearchParams(channel ? { channel } : {}));
      const box = !outcome.failed && button.dataset.ticks && document.getElementById(button.dataset.ticks);
      if (box && !box.checked) box.click();
      if (outcome.next && location.pathname !== "/") return location.replace(outcome.next);
      await live.refresh();
      if (last) last.at = performance.now();
      if (!beside) return toast(outcome);
      beside.textContent = outcome.text;
      beside.classList.toggle("error", Boolean(outcome.failed));
    });
  }

  async function markRead({ target, button }) {
    const link = target.closest("a[data-read]");
    if (!link || button > 1) return;
    toast(await post(link.dataset.read));
    live.refresh();
  }

  // A press changes the page, so the same press made again would fall on something else. It is dropped.
  let last;

  function dropSlip(event) {
    const control = event.target.closest("a, button, ins, del");
    if (!event.isTrusted || !control || control.matches("dialog [value=cancel]")) return;
    const press = { control, at: performance.now(), byKey: event.detail === 0, x: event.clientX, y: event.clientY };
    const alike = last?.byKey === press.byKey && (press.byKey || Math.hypot(press.x - last.x, press.y - last.y) < 8);
    if (alike && control !== last.control && press.at - last.at < slipWithin) {
      if (press.byKey) last.at = press.at; // it may be held down
      event.preventDefault();
      event.stopImmediatePropagation();
    } else {
      last = control.matches("[data-post], [data-read], [data-section], dialog button, ins, del") ? press : null;
    }
  }

  document.addEventListener("click", dropSlip, true);
  document.addEventListener("keydown", ({ key }) => {
    if (key !== "Enter" && key !== " ") last = null;
  });
  document.addEventListener("updated", () => {
    for (const element of document.querySelectorAll(".toast[data-while]")) {
      const watch = document.getElementById(element.dataset.while);
      if (watch && !watch.querySelector(".trouble, .pending")) element.remove();
    }
  });
  document.addEventListener("click", ({ target, detail: clicks }) => {
    const button = target.closest("button");
    if (clicks > 1) return; // by the second click of a pair, another watch may be under the pointer
    const dialog = button?.closest("dialog");
    if (dialog) {
      dialog.close();
      answer(button.value);
    } else if (button?.dataset.post) {
      press(button);
    }
  });
  document.addEventListener("click", markRead);
  document.addEventListener("auxclick", markRead);

  return { post, whileBusy, ask, toast };
})();
