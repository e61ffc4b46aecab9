// A click on a changed line asks which places of the page to ignore. The server finds them, and all that they would hide.
"use strict";

(() => {
  const dialog = document.getElementById("confirm-ignore");
  const [list, agree] = [dialog.querySelector("form"), dialog.querySelector(".primary")];
  const ticked = () => new URLSearchParams(new FormData(list));
  const say = (text, className) => list.replaceChildren(Object.assign(document.createElement("p"), { textContent: text, className }));
  let latest = 0;

  async function offer(button, line) {
    const turn = ++latest;
    const { places, ignore } = button.dataset;
    say("Reading the page…", "");
    agree.disabled = true;
    const answer = actions.ask(dialog);
    const outcome = await actions.post(places, new URLSearchParams({ line }));
    if (turn !== latest) return;
    if (outcome.failed) return say(outcome.text, "error");
    list.innerHTML = outcome.html;
    agree.disabled = !String(ticked());
    if ((await answer) === "cancel") return;
    await actions.whileBusy(button, async () => {
      const done = await actions.post(ignore, ticked());
      await live.refresh();
      actions.toast(done);
    });
  }

  list.addEventListener("input", ({ target }) => {
    if (!target.name) for (const box of list.elements) box.checked = target.checked;
    agree.disabled = !String(ticked());
  });
  document.addEventListener("click", ({ target, detail: clicks }) => {
    const line = getSelection().isCollapsed ? target.closest(".diff > :is(ins, del)") : null;
    const button = (line?.parentNode.nextElementSibling ?? target).closest("[data-places]");
    if (button && clicks < 2) offer(button, line ? [...line.parentNode.children].indexOf(line) : "");
  });
})();
