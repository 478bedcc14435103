// Rating an item, and recording it as the group's pick.

import { post } from "./api.js";
import { html, quiet } from "./dom.js";
import { number, titleOf } from "./format.js";
import { closeDialog, openDialog } from "./messages.js";

/** The buttons for an explained item. `written(change)` hears each write that went through. */
export function writeButtons(why, question, written) {
  const button = (text, open, kind) =>
    html("button", { class: kind, "aria-haspopup": "dialog", onclick: () => open(why, question, written) }, text);
  return html("div", { class: "row" },
    button(question.about.stats.scale ? "Rate it" : "Like it", rate),
    why.status !== "chosen" && button("We pick this", pick, "primary"));
}

/** A dialog with a form. A refusal shows in it, and leaves what was typed. */
function ask(title, intro, fields, verb, send, written) {
  const fault = html("p", { class: "fault", role: "alert" });
  const submit = html("button", { class: "primary" }, verb);
  let sending = false;
  async function onsubmit(event) {
    event.preventDefault();
    if (sending) return;
    sending = true;
    try {
      const change = await send();
      closeDialog();
      written(change);
    } catch (error) {
      fault.textContent = error.message;
    }
    sending = false;
  }
  openDialog(title, quiet(intro), html("form", { onsubmit }, html("div", { class: "row" }, fields, submit), fault));
  (submit.form.querySelector("select, input") ?? submit).focus();
}

function rate(why, question, written) {
  const { scale } = question.about.stats;
  const who = html("select", {}, why.members.map((user) => html("option", { value: user }, user)));
  const value = scale && html("input", { type: "number", min: scale[0], max: scale[1], step: "any", required: true });
  const fields = [
    html("label", { class: "grow" }, "Who", who),
    scale && html("label", { class: "grow" }, `Rating, ${number(scale[0])} to ${number(scale[1])}`, value),
  ];
  const send = () => post("rate", { user: who.value, item: why.item, value: scale ? value.valueAsNumber : 1 });
  ask(`${scale ? "Rate" : "Like"} ${titleOf(why)}`,
    "It counts at once. An item that a member has rated leaves the group's list.", fields, "Save", send, written);
}

function pick(why, question, written) {
  const name = !question.group && html("input", { required: true, autocomplete: "off" });
  async function send() {
    if (!question.group) {
      await post("group/create", { name: name.value, members: question.members });
      await question.loadGroups(name.value.trim());
    }
    const { group, members: guests, absent } = question.fields();
    return post("group/choose", { group, item: why.item, guests, absent });
  }
  const effect = "It will not be suggested to them again, and under “Fair” whoever gave way counts for more next time.";
  const intro = name ? "A pick belongs to a saved group, so name this one." : `For the group “${question.group.name}”.`;
  ask(`Pick ${titleOf(why)}`, `${intro} ${effect}`,
    name && html("label", { class: "grow" }, "Group name", name), "Record the pick", send, written);
}
