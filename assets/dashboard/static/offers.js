// The buttons that fill the draft in. Those that go together add up, such as a size and a price.
"use strict";

function offerOf(button, draft) {
  const names = (list) => list.split(" ").filter(Boolean);
  const { then, otherwise } = button.dataset;
  const [wanted, keeps] = [names(button.dataset.conditions), names(button.dataset.keeps)];
  const fields = new URLSearchParams(button.dataset.fields);
  const isSize = fields.has("variant");
  // An offer may lead to another address, such as a feed's. The next one leads back.
  if (!fields.has("url") && draft.notes.page) fields.set("url", draft.notes.page);

  function isTaken() {
    const asked = draft.conditions().map(({ name }) => name);
    if (![...fields].every(([name, value]) => draft.has(name, value))) return false;
    if (isSize) return !document.getElementById("variant").closest("[hidden]");
    if (then === "choose" && !draft.part()) return false;
    return !wanted.length || (wanted.every((name) => asked.includes(name)) && asked.every((name) => wanted.includes(name) || keeps.includes(name)));
  }

  function take() {
    const { notes } = draft;
    const stays = ({ name, isWhole }) => isWhole && (keeps.includes(name) || (then === "value" && wanted.includes(name))) && !(isSize && name === notes.implied);
    // What was asked of a whole page is not asked of each item.
    const conditions = wanted.length > 1 && !draft.isList() ? [] : draft.conditions().filter(stays);
    const added = (wanted.length || conditions.length ? wanted : names(otherwise)).filter((name) => !conditions.some((kept) => kept.name === name));
    if (isSize) notes.implied = added[0] ?? "";
    else if (wanted.includes(notes.implied)) notes.implied = "";
    conditions.push(...added.map((name) => ({ name })));
    if (wanted.length || otherwise) draft.setConditions(conditions);
    if (fields.has("url") && !draft.has("url", fields.get("url"))) draft.fill({ select: "" });
    draft.fill(fields);
  }

  // A second press takes back an offer that was added to others. It returns the id of the control to go on with.
  function press() {
    const others = draft.conditions().filter(({ name }) => name !== wanted.at(-1));
    if (isTaken() && isSize) {
      draft.fill({ variant: "" });
    } else if (isTaken() && wanted.length && others.length) {
      draft.setConditions(others);
      draft.update();
    } else {
      take();
      return then === "value" ? draft.conditions().find(({ name }) => name === wanted.at(-1)).input.id : then;
    }
    return "try";
  }

  return { isTaken, press };
}
