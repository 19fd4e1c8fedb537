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
function markChosen(list, index) {
  const hadFocus = list.contains(document.activeElement);
  [...list.children].forEach((child, i) => {
    child.ariaSelected = String(i === index);
    child.tabIndex = i === Math.max(index, 0) ? 0 : -1;
  });
  if (hadFocus) list.children[index]?.focus();
}
