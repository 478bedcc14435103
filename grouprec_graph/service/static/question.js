// The controls that say who is coming and how to decide.

import { get } from "./api.js";
import { byId, fill, html } from "./dom.js";
import { finder } from "./finder.js";
import { capital, count, titleOf, words } from "./format.js";

const PAST_PICKS = 3;

export class Question {
  group = null; // the saved group, if one is chosen
  members = []; // everyone who is coming
  method = "blend";
  strategy = "average";
  #groups = [];

  constructor(about, changed) {
    this.about = about;
    this.changed = changed;
    const usable = (choice) => about.stats.scale || !choice.needs_ratings;
    fill(byId("method"), about.methods.filter(usable).map(({ name }) => html("option", {}, name)));
    fill(byId("strategies"), html("legend", {}, "Strategy"),
      about.strategies.filter(usable).map(({ name }) => html("label", {},
        html("input", { type: "radio", name: "strategy", value: name }),
        html("span", {}, words(name)))));
    byId("method").onchange = ({ target }) => this.#set({ method: target.value });
    byId("strategies").onchange = ({ target }) => this.#set({ strategy: target.value });
    byId("group").onchange = ({ target }) => {
      const group = this.#groups.find(({ name }) => name === target.value) ?? null;
      this.#set({ group, members: group?.members ?? [] });
    };
    finder(byId("add-member"), {
      label: "Add a person",
      placeholder: "Type a name",
      find: (text) => this.#findPeople(text),
      pick: (user) => this.#set({ members: [...this.members, user] }),
    });
    this.#draw();
  }

  /** Read the saved groups anew, with this one chosen. */
  async loadGroups(chosen = this.group?.name) {
    this.#groups = (await get("groups")).groups;
    this.group = this.#groups.find(({ name }) => name === chosen) ?? null;
    fill(byId("group"), html("option", { value: "" }, "None"), this.#groups.map(({ name }) =>
      html("option", { value: name, selected: name === chosen }, name)));
    byId("group").parentElement.hidden = this.#groups.length === 0;
    this.#draw();
  }

  /** The fields of a request. With a saved group, `members` are its guests. */
  fields() {
    const how = { method: this.method, ...(this.#hasStrategies() && { strategy: this.strategy }) };
    if (!this.group) return { members: this.members, ...how };
    const { name, members: saved } = this.group;
    const guests = this.members.filter((user) => !saved.includes(user));
    const absent = saved.filter((user) => !this.members.includes(user));
    return { group: name, members: guests, absent, ...how };
  }

  #method = () => this.about.methods.find(({ name }) => name === this.method);
  #hasStrategies = () => this.#method().options.includes("strategy");
  #allows = (strategy) => this.#hasStrategies() && (strategy !== "fair" || this.method === "blend");

  async #findPeople(holding) {
    const { users } = await get("users", { holding, n: Math.min(8 + this.members.length, 1000) });
    const others = users.filter((user) => !this.members.includes(user));
    return others.slice(0, 8).map((user) => ({ value: user, label: user }));
  }

  #set(changes) {
    Object.assign(this, changes);
    if (!this.#allows(this.strategy)) this.strategy = "average";
    this.#draw();
    this.changed();
  }

  #remove(user) {
    const at = this.members.indexOf(user);
    this.#set({ members: this.members.filter((other) => other !== user) });
    const buttons = byId("members").querySelectorAll("button");
    (buttons[at] ?? buttons[at - 1] ?? byId("add-member").querySelector("input")).focus();
  }

  #draw() {
    fill(byId("members"), this.members.map((user) => html("li", {},
      html("span", {}, user),
      this.group && !this.group.members.includes(user) && html("small", {}, "guest"),
      html("button", { class: "icon", "aria-label": `Remove ${user}`, onclick: () => this.#remove(user) }, "×"))));
    for (const radio of byId("strategies").elements) {
      radio.disabled = !this.#allows(radio.value);
      radio.checked = !radio.disabled && radio.value === this.strategy;
    }
    const strategy = this.about.strategies.find(({ name }) => name === this.strategy);
    byId("rule").textContent = this.#hasStrategies()
      ? `${words(strategy.name)}: ${strategy.summary}.`
      : `${capital(this.#method().summary)}.`;
    const picks = this.group?.history.map(titleOf).reverse() ?? [];
    const older = picks.length > PAST_PICKS ? `, and ${count(picks.length - PAST_PICKS, "other")}` : "";
    fill(byId("history"), picks.length > 0 && `Picked before: ${picks.slice(0, PAST_PICKS).join(", ")}${older}.`);
  }
}
