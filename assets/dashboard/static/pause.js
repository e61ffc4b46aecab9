// Asks how long a pause is to last, and asks again if that is refused.
"use strict";

(() => {
  const dialog = document.getElementById("how-long");
  const form = dialog.querySelector("form");
  const error = document.getElementById("pause-error");

  async function pause(button) {
    const { pause: address, name } = button.dataset;
    dialog.querySelector("bdi").textContent = name;
    form.reset();
    error.hidden = true;
    while ((await actions.ask(dialog)) !== "cancel") {
      const outcome = await actions.post(address, new URLSearchParams(new FormData(form)));
      if (!outcome.failed) {
        await live.refresh();
        return actions.toast(outcome);
      }
      error.textContent = outcome.text;
      error.hidden = false;
    }
  }

  form.date.addEventListener("input", () => (form.until.value = "date"));
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    dialog.querySelector(".primary").click();
  });
  document.addEventListener("click", ({ target, detail: clicks }) => {
    const button = target.closest("[data-pause]");
    if (button && clicks <= 1) pause(button);
  });

  // The menu's Until a Date… leads here. A reload does not ask again.
  const address = new URL(location.href);
  if (address.searchParams.has("pause")) {
    address.searchParams.delete("pause");
    history.replaceState(null, "", address);
    const button = document.querySelector("#pause-all, .one [data-pause]");
    if (button) {
      pause(button);
      form.until.value = "date";
      form.date.focus();
    }
  }
})();
