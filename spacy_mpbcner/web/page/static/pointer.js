// The mouse on the passage: select text, pick a mark, and drag an edge.

import { activate, applyType, moveEdge } from "./actions.js";
import { $, button, fill, h } from "./dom.js";
import { editor } from "./editor.js";
import { keyFor } from "./keys.js";
import { draggedTo, drawMarks, markAt, place } from "./marks.js";
import { keyOf, without } from "./spans.js";
import { changed, colourOf, store } from "./store.js";
import { boxesOf, selected, unselect } from "./text.js";

const passage = $("#passage"),
  picker = $("#picker");

let isPressed = false;
addEventListener("pointerdown", () => (isPressed = true));
for (const name of ["pointerup", "pointercancel"])
  addEventListener(name, () => (isPressed = false));

/** New marks can make a line taller, which would move the text under the mouse. */
export const isPointing = () => isPressed || Boolean(selected());

export function draw(spans = editor.passage?.spans ?? [], active = editor.active) {
  drawMarks(editor.passage?.text, spans, active, { onPick: activate, onGrab: grab });
  showSelection();
}

function grab(event, span, side) {
  event.preventDefault();
  const { text, spans } = editor.passage,
    done = new AbortController(),
    until = { signal: done.signal };
  let moved = span;
  const follow = (event) => {
    moved = draggedTo({ text, spans }, span, side, event);
    draw([...without(spans, span), moved], keyOf(moved));
  };
  const drop = () => {
    done.abort();
    if (keyOf(moved) !== keyOf(span) && editor.passage?.text === text) moveEdge(span, moved);
  };
  addEventListener("pointermove", follow, until);
  addEventListener("pointerup", drop, until);
  addEventListener("pointercancel", drop, until);
}

function foundSpan() {
  const { found, passage: shown } = editor;
  if (!found || found.passage !== shown?.id) return null;
  return { start: found.start - shown.start, end: found.end - shown.start };
}

function showSelection() {
  const selection = selected(),
    lit = selection ?? foundSpan(),
    boxes = lit ? boxesOf(lit) : [];
  const box = selection && !passage.classList.contains("selecting") && boxes.at(-1);
  fill(
    $("#selection"),
    boxes.map((one) => place(h("i"), one)),
  );
  picker.hidden = !box;
  if (!box) return;
  const choices = store.overview.types.map((type, index) =>
    button(
      [h("kbd.swatch", { ariaHidden: "true" }, keyFor(index)), type.name],
      () => applyType(type),
      colourOf(type.id),
    ),
  );
  fill(picker, choices);
  picker.style.setProperty(
    "--x",
    Math.max(0, Math.min(box.x, passage.clientWidth - picker.offsetWidth)),
  );
  picker.style.setProperty("--y", box.y + box.height);
  picker.scrollIntoView({ block: "nearest" });
}

$("#text").addEventListener("mousedown", (event) => {
  if (event.button) return;
  // A drag that begins in the old selection would move that, and select nothing.
  if (!event.shiftKey && event.detail < 2) unselect();
  passage.classList.add("selecting");
});
addEventListener("mouseup", (event) => {
  if (!passage.classList.contains("selecting")) return;
  passage.classList.remove("selecting");
  if (!selected()) return activate(markAt(editor.passage?.spans ?? [], event));
  editor.active = null;
  changed();
  showSelection();
});
document.addEventListener("selectionchange", showSelection);
// A button that took the focus would end the selection, and would answer the next Enter.
addEventListener("mousedown", (event) => {
  if (/** @type {Element} */ (event.target).closest(":is(#top, #alerts, #desk, #rows) button")) {
    event.preventDefault();
    /** @type {HTMLElement} */ (document.activeElement).blur();
  }
});
new ResizeObserver(() => store.overview && draw()).observe($("#sheet"));
