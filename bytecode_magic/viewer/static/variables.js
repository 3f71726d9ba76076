// The running frame's variables and the globals, with what the instruction changed marked.

import { listingName } from "./bytecode.js";
import { counted, el, panel, replace, scroller } from "./dom.js";

/** @import { Badges } from "./badges.js" */
/** @import { Moment } from "./moment.js" */
/** @import { Value } from "./replay.js" */
/** @import { Pane, Session } from "./session.js" */

const MOST_VARIABLES = 30;

/**
 * @param {Session} session
 * @param {Badges} badges
 * @returns {Pane}
 */
export function variablesPane(session, badges) {
  const box = scroller("Variables", "code");
  const caption = el("span", "caption");

  /**
   * @param {string} name
   * @param {(Value | undefined)[]} values
   */
  const row = (name, [now, was]) => {
    const changed = differs(now, was);
    let note = was ? `was ${was.text}` : "new";
    // Texts are cut short and leave things out, so two alike prove no equality.
    if (now?.text === was?.text) note = "another object";
    return el(
      "div",
      changed ? "variable changed" : "variable",
      el("span", "name", name),
      el(
        "span",
        "bound",
        now && !session.concealed && badges.of(now),
        now ? now.text : el("i", "", "deleted"),
      ),
      changed && el("span", { class: "was", title: note }, note),
    );
  };

  /**
   * @param {Moment} moment
   * @param {number} scope
   * @param {(name: string) => boolean} [wanted]
   */
  const rows = ({ replay, time, ...moment }, scope, wanted = () => true) => {
    const settled = session.concealed ? time : moment.settled;
    const [now, was] = [replay.variables(scope, settled), replay.variables(scope, time)];
    const names = [...new Set([...was.keys(), ...now.keys()])].filter(wanted);
    /** @type {(name: string) => (Value | undefined)[]} its value after the step, and before */
    const values = (name) =>
      [now.get(name), was.get(name)].map((address, index) =>
        address ? replay.value(address, index ? time : settled) : undefined,
      );
    const changed = names.findIndex((name) => {
      const [after, before] = names.length > MOST_VARIABLES ? values(name) : [];
      return differs(after, before);
    });
    // Of very many, show those around the one that changed, or else the newest.
    const last = names.length - MOST_VARIABLES;
    const from = Math.max(changed < 0 ? last : Math.min(changed - 5, last), 0);
    const shown = names.slice(from, from + MOST_VARIABLES);
    const built = shown.map((name) => row(name, values(name)));
    const rest = names.length - shown.length;
    return rest ? [...built, el("div", "nothing", `and ${counted(rest, "other")}`)] : built;
  };

  return {
    element: panel("variables", ["Variables", caption], box),
    draw() {
      const { moment } = session;
      replace(
        caption,
        moment &&
          (moment.settled > moment.time && !session.concealed ? "after this step" : "so far"),
      );
      if (!moment) return replace(box, el("div", "nothing", "shown while stepping"));
      badges.update(moment);
      const { listing, frame, globals } = moment.call;
      const outer = (/** @type {string} */ name) => listing.free.includes(name);
      const home = listing.topLevel ? "local" : `local to ${listingName(listing)}`;
      /** @type {[string, HTMLElement[]][]} */
      const scopes = [
        [home, rows(moment, frame, (name) => !outer(name))],
        ["from the function around it", rows(moment, frame, outer)],
        ["global", rows(moment, globals)],
      ];
      const filled = scopes.filter(([, built]) => built.length);
      const headed = filled.some(([title]) => title !== "global") || !listing.topLevel;
      replace(
        box,
        ...filled.flatMap(([title, built]) => [headed && el("div", "scope", title), ...built]),
        !filled.length && el("div", "nothing", "none yet"),
      );
      const changed = /** @type {HTMLElement | null} */ (box.querySelector(".changed"));
      if (!changed) return;
      const bottom = changed.offsetTop + changed.offsetHeight + 4;
      box.scrollTop = Math.max(bottom - box.clientHeight, 0);
    },
  };
}

/**
 * @param {Value | undefined} one
 * @param {Value | undefined} other
 */
function differs(one, other) {
  return one?.address !== other?.address || one?.text !== other?.text;
}
