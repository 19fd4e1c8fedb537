// Keeps the view in the browser's history, so that Back, Forward and a reload bring it back whole.
"use strict";

/** Browsers refuse a flood of entries, such as a held key would make. */
const REMEMBER_AFTER_MS = 150;

/** A report that is written anew keeps its address, but an old view of it means nothing. */
function reportStamp() {
  const text = byId("report").textContent;
  let hash = 0;
  for (let i = 0; i < text.length; i++) hash = (Math.imul(hash, 31) + text.charCodeAt(i)) | 0;
  return hash;
}

/** `page.view` is plain data, which `page.restore` takes. Another context or range is a new entry. */
function followHistory(page, open) {
  const stamp = reportStamp();
  const placeOf = (view) => String([view?.section, view?.range]);
  const restore = () => (history.state?.stamp === stamp ? page.restore(history.state) : open());
  const remember = () => {
    const view = { ...page.view, stamp };
    history[placeOf(view) === placeOf(history.state) ? "replaceState" : "pushState"](view, "");
  };
  let timer;
  for (const type of ["click", "pointerup", "keydown", "input", "change"]) {
    addEventListener(type, () => {
      clearTimeout(timer);
      timer = setTimeout(remember, REMEMBER_AFTER_MS);
    });
  }
  addEventListener("popstate", () => {
    clearTimeout(timer);
    restore();
  });
  restore();
  history.replaceState({ ...page.view, stamp }, "");
}
