// Each view's keys. They go by `code`, which an input method leaves as it is.

import { $, button, closeDialog, h, showDialog } from "./dom.js";
import { t } from "./language.js";
import { store } from "./store.js";

const views = {};

/** `keys` has `actionOf(name)`, the `repeating` ones that may be held down, and their `help`. */
export function onKeys(view, keys) {
  views[view] = keys;
}

export function showKeys() {
  const rows = Object.entries((views[store.view] ?? views.desk).help).map(([keys, words]) => [
    h(
      "dt",
      keys.split(" ").map((key) => (key === "…" ? key : h("kbd", key))),
    ),
    h("dd", t(words)),
  ]);
  showDialog(t("keys"), h("dl.keys", rows), h(".buttons", button(t("close"), closeDialog)));
}

addEventListener("keydown", (event) => {
  const target = /** @type {Element} */ (event.target),
    keys = views[store.view];
  const isTyping = target.matches("input, select") || event.isComposing;
  if (!keys || $("dialog").open || isTyping || event.altKey) return;
  const code = event.code.replace(/^Numpad(?=\d)/, "Digit").replace("NumpadEnter", "Enter");
  const name =
    (event.ctrlKey || event.metaKey ? "Control+" : "") + (event.shiftKey ? "Shift+" : "") + code;
  if (name === "Enter" && target.matches("button, summary")) return;
  const action = name === "Shift+Slash" ? showKeys : keys.actionOf(name);
  if (!action) return;
  event.preventDefault();
  if (!event.repeat || name in keys.repeating) action();
});
