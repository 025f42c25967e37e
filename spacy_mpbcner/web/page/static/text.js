// The open passage's text, and where its parts stand on the screen.

import { $, fill } from "./dom.js";
import { layOut, rangesOf, selectedIn } from "./layout.js";

let shown = "";
export let lines = [];

export function showText(text, layout) {
  const laid = layOut(text, layout);
  [shown, lines] = [text, laid.lines];
  fill($("#text"), laid.elements);
}

/** A box for each row of the screen that the span takes, from the passage's corner. */
export function boxesOf(span) {
  const corner = $("#passage").getBoundingClientRect();
  return rangesOf(lines, span).flatMap(({ line, range }) =>
    [...range.getClientRects()]
      .filter((box) => box.width)
      .map(({ x, y, width, height }) => ({
        x: x - corner.x,
        y: y - corner.y,
        width,
        height,
        line,
      })),
  );
}

export function pointOf(event) {
  const corner = $("#passage").getBoundingClientRect();
  return { x: event.clientX - corner.x, y: event.clientY - corner.y };
}

export const selected = () => selectedIn(shown, lines);
export const unselect = () => getSelection()?.removeAllRanges();
