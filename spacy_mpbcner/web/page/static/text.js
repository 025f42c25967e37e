// The open passage's text, and where its parts stand on the screen.

import { $, fill } from "./dom.js";
import { layOut, linesOf, rangeIn, selectedIn } from "./layout.js";

let shown = "";
export let lines = [];

export function showText(text, layout) {
  const laid = layOut(text, layout);
  [shown, lines] = [text, laid.lines];
  fill($("#text"), laid.elements);
}

// Every range that is left about slows each later change to the page.
const probe = new Range();

/** For each span, a box for each row of the screen that it takes, from the passage's corner. */
export function boxesOfAll(spans) {
  const corner = $("#passage").getBoundingClientRect();
  return spans.map((span) =>
    linesOf(lines, span).flatMap((line) =>
      [...rangeIn(line, span, probe).getClientRects()]
        .filter((box) => box.width)
        .map(({ x, y, width, height }) => ({
          x: x - corner.x,
          y: y - corner.y,
          width,
          height,
          line,
        })),
    ),
  );
}

export const boxesOf = (span) => boxesOfAll([span])[0];

export function pointOf(event) {
  const corner = $("#passage").getBoundingClientRect();
  return { x: event.clientX - corner.x, y: event.clientY - corner.y };
}

export const selected = () => selectedIn(shown, lines);
export const unselect = () => getSelection()?.removeAllRanges();
