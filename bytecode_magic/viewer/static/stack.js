// The value stack as two piles: before the instruction, and after it.

import { counted, el, panel, replace, scroller } from "./dom.js";

/** @import { Badges } from "./badges.js" */
/** @import { Moment } from "./moment.js" */
/** @import { Value } from "./replay.js" */
/** @import { Pane, Session } from "./session.js" */

const MOST_SLOTS = 40;

/**
 * @param {Session} session
 * @param {Badges} badges
 * @param {() => string} excuse why there is no stack, when a tab shows something of its own
 * @returns {Pane}
 */
export function stackPane(session, badges, excuse) {
  const before = el("ul", { class: "pile", "aria-label": "Value stack" });
  const after = el("ul", { class: "pile", "aria-label": "Stack afterwards" });
  const [emptyBefore, emptyAfter] = [el("div", "nothing"), el("div", "nothing")];
  const afterTitle = el("span");
  const box = scroller("Stack", "piles");
  box.append(el("div", "side", emptyBefore, before), el("div", "side", emptyAfter, after));
  const floor = el("div", "floor", el("span", "", "before"), afterTitle);
  const element = panel("stack", ["Value stack", el("span", "caption", "top is up")], box, floor);

  /**
   * @param {Value} value
   * @param {string} role
   * @param {"" | "popped" | "pushed"} change
   */
  const slot = (value, role, change) => {
    const empty = value.type === "NULL";
    // Most texts name their type already.
    const plain = !/^(<|None$|\w+[(.])/.test(value.text) || value.type === "float";
    const kind = empty ? "no object" : plain && value.type;
    const words = value.text.split(/(?<=[(.=])(?=[^\d])/).flatMap((word) => [word, el("wbr")]);
    return el(
      "li",
      { class: `slot ${change} ${empty ? "null" : ""}`, title: `${value.text}\n${value.type}` },
      change && el("span", { class: "change", role: "img", "aria-label": change }),
      el("span", "value", ...words),
      role ? el("span", "role", role) : kind && el("span", "type", kind),
      !session.concealed && badges.of(value),
    );
  };

  /** @param {Moment} moment */
  const drawStep = (moment) => {
    const { slotsBefore, slotsAfter, base } = moment;
    badges.update(moment);
    // A slot can be rewritten with what it held, as when a method call keeps its place.
    const stays = (/** @type {number} */ at) =>
      moment.after ? slotsBefore[at] === slotsAfter[at] : at < base + moment.site.keeps;
    pile(before, emptyBefore, moment.before, "empty", (value, at) => {
      const role = moment.case.takes[at - base] || moment.role(slotsBefore[at], at);
      return slot(value, role, stays(at) || session.concealed ? "" : "popped");
    });
    if (session.concealed) return pile(after, emptyAfter, [], "for you to predict", () => el("li"));
    const note = moment.after ? "empty" : moment.error ? "thrown away" : "not recorded";
    pile(after, emptyAfter, moment.after ?? [], note, (value, at) => {
      const role = moment.role(slotsAfter[at], at);
      return slot(value, role, stays(at) ? "" : "pushed");
    });
    const later = moment.entered && !moment.error ? "after it returns" : "after";
    replace(afterTitle, moment.caught ? "at the handler" : later);
  };

  return {
    element,
    draw() {
      const { moment, inspected } = session;
      box.classList.toggle("animated", session.advanced);
      if (moment) {
        drawStep(moment);
        return fit(box, [before, after]);
      }
      const depth = inspected?.depth ?? 0;
      pile(before, emptyBefore, Array(depth).fill(null), inspected ? "empty" : excuse(), () =>
        el("li", "slot null", el("span", "type", "some value")),
      );
      const ran = inspected && session.replay.runs[inspected.index].length;
      const note = ran ? "Enter goes to its next run" : "not run";
      pile(after, emptyAfter, [], inspected ? note : "", () => el("li"));
      replace(afterTitle, "after");
    },
  };
}

/**
 * @template T
 * @param {HTMLElement} list
 * @param {HTMLElement} note
 * @param {T[]} values bottom first
 * @param {string} ifEmpty
 * @param {(value: T, position: number) => HTMLElement} build
 */
function pile(list, note, values, ifEmpty, build) {
  const first = Math.max(values.length - MOST_SLOTS, 0);
  const slots = values.slice(first).map((value, at) => build(value, at + first));
  replace(list, ...slots.reverse());
  replace(note, !values.length && ifEmpty);
  list.dataset.depth = `${values.length}`;
}

/**
 * Make tall piles fit: with fewer lines to a slot, and at last by leaving out the lowest slots.
 * @param {HTMLElement} box
 * @param {HTMLElement[]} lists
 */
function fit(box, lists) {
  const spills = (/** @type {HTMLElement} */ list) => list.offsetHeight > box.clientHeight;
  for (const lines of ["all", "3", "2", "1"]) {
    box.dataset.lines = lines;
    if (!box.clientHeight || !lists.some(spills)) return;
  }
  for (const list of lists.filter(spills)) {
    const slots = /** @type {HTMLElement[]} */ ([...list.children]);
    const room = Math.max(Math.floor(box.clientHeight / (slots[0].offsetHeight + 2)) - 1, 1);
    const rest = counted(Number(list.dataset.depth) - room, "more slot");
    replace(list, ...slots.slice(0, room), el("li", "nothing", `⋮ ${rest}`));
  }
}
