// The keys of the labelling view.

import { activate, applyType, markAll, nudge, remove, step } from "./actions.js";
import { toast } from "./dom.js";
import { finish, goBack, redo, undo } from "./editor.js";
import { onKeys } from "./keyboard.js";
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

function actionOf(name) {
  const type = store.overview?.types.find((_, index) => name === `Digit${keyFor(index)}`);
  if (name.startsWith("Shift+Arrow") && selected()) return null;
  return type ? () => applyType(type) : (REPEATING[name] ?? ONCE[name]);
}

onKeys("desk", { actionOf, repeating: REPEATING, help: HELP });
