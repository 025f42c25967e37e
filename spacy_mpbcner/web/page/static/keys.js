// Keys go by `code`, which an input method leaves as it is.

import { activate, applyType, markAll, nudge, remove, step } from "./actions.js";
import { $, button, closeDialog, h, showDialog, toast } from "./dom.js";
import { finish, goBack, redo, undo } from "./editor.js";
import { t } from "./language.js";
import { store } from "./store.js";
import { selected } from "./text.js";

export const keyFor = (index) => (index < 10 ? `${(index + 1) % 10}` : "");
export const confirm = () => (selected() ? toast(t("chooseType")) : finish(true));

const REPEATING = {
  ArrowLeft: () => step(-1),
  ArrowRight: () => step(1),
  BracketLeft: () => nudge("start", -1),
  BracketRight: () => nudge("start", 1),
  "Shift+ArrowLeft": () => nudge("end", -1),
  "Shift+ArrowRight": () => nudge("end", 1),
};
const ONCE = {
  Enter: confirm,
  Delete: remove,
  Backspace: remove,
  Escape: () => activate(null),
  KeyA: markAll,
  KeyB: goBack,
  KeyS: () => finish(false),
  "Control+KeyZ": undo,
  "Control+KeyY": redo,
  "Control+Shift+KeyZ": redo,
  "Shift+Slash": showKeys,
};
const HELP = {
  "1 … 9 0": "key.type",
  "← →": "key.step",
  "[ ]": "key.start",
  "Shift+← Shift+→": "key.end",
  Delete: "key.remove",
  A: "key.all",
  Enter: "key.confirm",
  S: "skip",
  B: "back",
  "Ctrl+Z": "undo",
  "Ctrl+Y": "redo",
};

export function showKeys() {
  const rows = Object.entries(HELP).map(([keys, words]) => [
    h(
      "dt",
      keys.split(" ").map((key) => (key === "…" ? key : h("kbd", key))),
    ),
    h("dd", t(words)),
  ]);
  showDialog(t("keys"), h("dl.keys", rows), h(".buttons", button(t("close"), closeDialog)));
}

addEventListener("keydown", (event) => {
  const target = /** @type {Element} */ (event.target);
  const isTyping = target.matches("input, select") || event.isComposing;
  if (store.view !== "desk" || $("dialog").open || isTyping || event.altKey) return;
  const code = event.code.replace(/^Numpad(?=\d)/, "Digit").replace("NumpadEnter", "Enter");
  const name =
    (event.ctrlKey || event.metaKey ? "Control+" : "") + (event.shiftKey ? "Shift+" : "") + code;
  if (name === "Enter" && target.matches("button, summary")) return;
  const type = store.overview?.types.find((_, index) => name === `Digit${keyFor(index)}`);
  const action = type ? () => applyType(type) : (REPEATING[name] ?? ONCE[name]);
  if (!action || (name.startsWith("Shift+Arrow") && selected())) return;
  event.preventDefault();
  if (!event.repeat || name in REPEATING) action();
});
