// Building the page. Text from the log only ever becomes a text node or a `title`.
"use strict";

const byId = (id) => document.getElementById(id);
const clamp = (value, low, high) => Math.min(Math.max(value, low), high);

/** Replaces an element's children. Arrays are flattened, and what is empty or false is skipped. */
function fill(parent, ...children) {
  parent.replaceChildren(...children.flat(Infinity).filter(Boolean));
  return parent;
}

function element(tag, properties, ...children) {
  return fill(Object.assign(document.createElement(tag), properties), children);
}

/** Fills an element that is shown only when it has something to say. */
function fillOrHide(parent, ...children) {
  parent.hidden = !fill(parent, children).hasChildNodes();
}

function heading(tag, title, remark) {
  return element(tag, {}, title, remark && [" ", element("small", {}, remark)]);
}

/** The entries of a <dl>, from [name, text] pairs. */
function terms(pairs) {
  return pairs.map(([name, text]) => element("div", {},
    element("dt", {}, name),
    text ? element("dd", {}, text) : element("dd", { className: "faint" }, "not measured")));
}

/** The same without the pairs that have no text. */
const presentTerms = (pairs) => terms(pairs.filter(([, text]) => text));

function meter(ratio) {
  const bar = element("span", { className: "meter" });
  bar.style.width = `${100 * clamp(ratio || 0, 0, 1)}%`;
  return bar;
}

/** Runs `actions[event.key]`, and leaves other keys and the browser's shortcuts alone. */
function onKeys(target, actions) {
  target.addEventListener("keydown", (event) => {
    if (event.ctrlKey || event.altKey || event.metaKey || !Object.hasOwn(actions, event.key)) return;
    event.preventDefault();
    actions[event.key](event);
  });
}

/** Keys that call `move` with a number of steps down a list. */
function onListKeys(list, move) {
  onKeys(list, {
    ArrowUp: () => move(-1),
    ArrowDown: () => move(1),
    PageUp: () => move(-10),
    PageDown: () => move(10),
    Home: () => move(-Infinity),
    End: () => move(Infinity),
  });
}

/** Marks the chosen child of a list, if any, and makes it the list's one stop for the Tab key. */
function markChosen(list, index, takesFocus = list.contains(document.activeElement)) {
  const stop = list.children[index] ?? list.firstChild;
  [...list.children].forEach((child, i) => {
    child.ariaSelected = String(i === index);
    child.tabIndex = child === stop ? 0 : -1;
  });
  if (takesFocus) stop?.focus({ preventScroll: true });
}

/** Unlike scrollIntoView(), this leaves the page where it is. `coveredPx` of the box's top are hidden. */
function scrollWithin(box, child, coveredPx = 0) {
  const { top, bottom } = child.getBoundingClientRect();
  const origin = box.getBoundingClientRect().top - box.scrollTop;
  box.scrollTop = clamp(box.scrollTop, bottom - origin - box.clientHeight, top - origin - coveredPx);
}

/** `key` tells it from the others in its panel, and stays the same when that is drawn anew. */
const linkButton = (key, text, onclick) => element("button", { name: key, className: "link", onclick }, text);

/** Runs `draw`, and keeps the panel's scroll position. The focus goes to the same control, or else to the panel. */
function redraw(panel, draw) {
  const { scrollTop } = panel;
  const focused = panel.contains(document.activeElement) && document.activeElement;
  draw();
  panel.scrollTop = scrollTop;
  if (!focused || focused.isConnected) return;
  const isSame = ({ id, name }) => id === focused.id && name === focused.name;
  if (!panel.hasAttribute("tabindex")) panel.tabIndex = -1;
  ([...panel.querySelectorAll("button")].find(isSame) ?? panel).focus({ preventScroll: true });
}

/** A button with no action is greyed. One that was `disabled` would lose the focus. */
function offer(button, action) {
  Object.assign(button, { ariaDisabled: String(!action), onclick: action || null });
}
