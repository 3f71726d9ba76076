// The buttons, the slider and the keys that move through the steps.

import { button, el, replace, svg } from "./dom.js";

/** @import { Pane, Session } from "./session.js" */
/** @import { Walk } from "./walk.js" */

const PLAY_INTERVAL = 900;
const SCROLL_STEP = 80;
const ICONS = {
  First: "M4 3v10M12 3L7 8l5 5",
  Previous: "M10 3L5 8l5 5",
  Next: "M6 3l5 5-5 5",
  Last: "M12 3v10M4 3l5 5-5 5",
};

/**
 * @param {Session} session
 * @param {() => Walk} walk
 * @param {HTMLElement} keys the element whose key presses count
 * @returns {Pane}
 */
export function controls(session, walk, keys) {
  let timer = 0;
  const atEnd = () => walk().position >= walk().count - 1 || session.concealed;
  /** @param {boolean} playing */
  const setPlaying = (playing) => {
    window.clearInterval(timer);
    const tick = () => {
      walk().step(1);
      if (atEnd() || !keys.isConnected) setPlaying(false);
    };
    if (playing && atEnd()) walk().go(0);
    timer = playing ? window.setInterval(tick, PLAY_INTERVAL) : 0;
    replace(play, playing ? "Pause" : "Play");
  };
  /** @param {() => void} move */
  const byHand = (move) => () => {
    setPlaying(false);
    move();
  };
  const moves = {
    First: byHand(() => walk().go(0)),
    Previous: byHand(() => walk().step(-1)),
    Next: byHand(() => walk().step(1)),
    Last: byHand(() => walk().go(walk().count - 1)),
    Play: () => setPlaying(!timer),
  };
  /** @type {(name: keyof typeof ICONS, key: string) => HTMLButtonElement} */
  const arrow = (name, key) => {
    const path = svg("path", { d: ICONS[name] });
    const icon = svg("svg", { viewBox: "0 0 16 16", "aria-hidden": "true" }, path);
    return button(icon, moves[name], { "aria-label": name, title: `${name} (${key})` });
  };
  const [first, previous] = [arrow("First", "Home"), arrow("Previous", "←")];
  const [next, last] = [arrow("Next", "→"), arrow("Last", "End")];
  next.classList.add("primary");
  next.prepend("Next");
  const play = button("Play", moves.Play, { class: "play", title: "Play or pause (space)" });
  const over = button(
    "Over",
    byHand(() => session.skip(false)),
    { title: "Take one step, without going into a call" },
  );
  const out = button(
    "Out",
    byHand(() => session.skip(true)),
    { title: "Finish this call" },
  );
  const slider = el("input", { type: "range", "aria-label": "Step", min: 1 });
  slider.addEventListener("input", () => {
    const position = slider.valueAsNumber - 1;
    byHand(() => walk().go(position))();
  });
  const counter = el("span", "counter");

  /** @type {Record<string, () => void>} */
  const actions = {
    Home: moves.First,
    ArrowLeft: moves.Previous,
    ArrowRight: moves.Next,
    End: moves.Last,
    " ": moves.Play,
  };
  keys.addEventListener("keydown", (event) => {
    const target = /** @type {Element} */ (event.target);
    const pressing = event.key === " " && target.matches("button, input[type=checkbox]");
    // The arrows are taken for stepping, so a wide pane needs another way to scroll.
    const sideways = { ArrowLeft: -SCROLL_STEP, ArrowRight: SCROLL_STEP }[event.key];
    const scroll = sideways ? () => target.scrollBy(sideways, 0) : undefined;
    const action = event.shiftKey ? scroll : actions[event.key];
    const modified = event.ctrlKey || event.metaKey || event.altKey;
    if (!action || event.defaultPrevented || pressing || modified) return;
    event.preventDefault();
    event.stopPropagation();
    action();
  });

  const element = el(
    "div",
    "controls",
    el("span", "group", first, previous, next, last),
    play,
    session.replay.deepest > 0 && el("span", "group", over, out),
    el("span", "progress", slider, counter),
  );
  return {
    element,
    draw() {
      const { count, position, label, exact } = walk();
      element.hidden = count === 0;
      slider.max = `${count}`;
      slider.value = `${position + 1}`;
      slider.setAttribute("aria-valuetext", label);
      counter.style.minWidth = `${2 * count.toLocaleString("en").length + 8}ch`;
      replace(counter, label);
      // `disabled` would take the focus, and with it the keys, away from the viewer.
      /** @type {[HTMLElement[], boolean][]} */
      const ends = [
        [[first, previous], exact && position <= 0],
        [[next, last, over], exact && atEnd()],
        [[out], !session.moment?.call.level],
      ];
      for (const [buttons, spent] of ends) {
        for (const each of buttons) each.classList.toggle("spent", spent);
      }
    },
  };
}
