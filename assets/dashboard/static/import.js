// Shows what importing a file would do, and then does it.
"use strict";

(() => {
  const page = document.getElementById("import");
  if (!page) return;
  const [drop, choose, input, name, error, outcome] =
    ["drop", "choose-file", "file", "file-name", "file-error", "outcome"].map((id) => document.getElementById(id));
  let chosen;

  async function send(button, query) {
    const file = chosen;
    button.setAttribute("aria-busy", "true");
    const answer = await actions.post(page.dataset.address + query, file);
    if (file !== chosen) return;
    button.removeAttribute("aria-busy");
    error.hidden = !answer.failed;
    error.textContent = answer.text ?? "";
    outcome.innerHTML = answer.html ?? "";
    window.scrollTo(0, 0);
    if (!answer.failed) outcome.focus({ preventScroll: true });
  }

  function preview(file) {
    if (!file) return;
    chosen = file;
    name.textContent = file.name;
    outcome.replaceChildren();
    input.value = ""; // so that the same file, once mended, can be chosen again
    send(choose, "");
  }

  choose.addEventListener("click", () => input.click());
  input.addEventListener("change", () => preview(input.files[0]));
  outcome.addEventListener("click", ({ target }) => {
    if (target.matches("#import-save:not([aria-busy])")) send(target, "&save");
  });
  // A file dropped anywhere else on the page would be opened in its place.
  for (const type of ["dragover", "dragleave", "drop"]) {
    document.addEventListener(type, (event) => {
      event.preventDefault();
      drop.classList.toggle("over", type === "dragover");
      if (type === "drop") preview(event.dataTransfer.files[0]);
    });
  }
})();
