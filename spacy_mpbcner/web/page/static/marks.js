// Draw the marks over the text: each is a line and a tag in a lane of its own, inner ones first.

import { $, fill, h } from "./dom.js";
import { t } from "./language.js";
import { edgesFor, holds, keyOf } from "./spans.js";
import { colourOf, typeOf } from "./store.js";
import { boxesOf, boxesOfAll, lines, pointOf } from "./text.js";

// In pixels: beside a tag, and from one lane to the next.
const GAP = 3,
  PITCH = 20;

/** By plain styles, since a browser takes far longer over variables. */
export function place(element, { x, y, width = null, height = null }) {
  const size = (name, value) => (value === null ? "" : `;${name}:${value}px`);
  element.style.cssText = `left:${x}px;top:${y}px${size("width", width)}${size("height", height)}`;
  return element;
}

const tagFor = ({ type, guess }, about = {}) =>
  h("button.tag", about, typeOf(type).name + (guess ? "?" : ""));

/** Everything is measured before it is added, so that the marks are laid out only once. */
export function drawMarks(text, spans, active, handlers) {
  const marks = spans
    .filter((span) => typeOf(span.type))
    .toSorted((a, b) => a.end - a.start - (b.end - b.start))
    .map((span) => ({ span, isActive: keyOf(span) === active }));
  chooseLanes(marks);
  const letters = [...(text ?? "")],
    boxes = boxesOfAll(marks.map((mark) => mark.span));
  fill(
    $("#marks"),
    marks.map((mark, at) => boxes[at].length > 0 && drawMark(letters, mark, boxes[at], handlers)),
  );
}

function drawMark(letters, { span, lane, left, isActive }, boxes, { onPick, onGrab }) {
  const words = letters.slice(span.start, span.end).join("");
  const tag = tagFor(span, {
    type: "button",
    ariaLabel: `${words}: ${typeOf(span.type).name}${span.guess ? ` (${t("guess")})` : ""}`,
    ariaPressed: isActive,
    onclick: () => onPick(span),
  });
  // The tint is its content, and the line its lower border.
  const strokes = boxes.map(({ x, y, width, height }) => {
    const stroke = place(h("i.stroke"), { x: x + 1, y, width: width - 2, height });
    Object.assign(stroke.style, { zIndex: -2 - lane, paddingBottom: `${lane * PITCH}px` });
    return stroke;
  });
  const handle = (side, { x, y, width, height }) => {
    const knob = h(`i.handle.${side}`, { onpointerdown: (event) => onGrab(event, span, side) });
    place(knob, { x: side === "end" ? x + width : x, y }).style.setProperty("--h", `${height}px`);
    return knob;
  };
  return h(
    `.mark${span.guess ? ".guess" : ""}${isActive ? ".active" : ""}`,
    colourOf(span.type),
    strokes,
    place(tag, { x: left + 1, y: boxes[0].y + boxes[0].height + lane * PITCH }),
    isActive && [handle("start", boxes[0]), handle("end", boxes.at(-1))],
  );
}

/** By one sample of each kind. */
function tagWidths(spans) {
  const kindOf = ({ type, guess }) => `${type} ${guess}`,
    kinds = new Map(spans.map((span) => [kindOf(span), span]));
  const tags = new Map([...kinds].map(([kind, span]) => [kind, tagFor(span)]));
  fill(
    $("#marks"),
    [...kinds].map(([kind, { guess }]) => h(guess ? ".mark.guess" : ".mark", tags.get(kind))),
  );
  return spans.map((span) => tags.get(kindOf(span)).offsetWidth);
}

/** Lanes go by pixels, since a tag can be wider than its text. */
function chooseLanes(marks) {
  const spans = marks.map((mark) => mark.span),
    widths = tagWidths(spans);
  const room = $("#passage").clientWidth,
    taken = [],
    depths = new Map();
  const collide = (a, b) =>
    Math.abs(a.y - b.y) < 10 && a.x < b.x + b.width - 1 && b.x < a.x + a.width - 1;
  boxesOfAll(spans).forEach(([first, ...rest], at) => {
    if (!first) return;
    const mark = marks[at],
      width = widths[at] + GAP;
    mark.left = Math.min(first.x, room - width);
    const own = [first, { ...first, x: mark.left, width }, ...rest];
    const near = taken.filter(({ box }) => own.some((one) => collide(box, one)));
    mark.lane = Math.max(
      0,
      ...near.filter((one) => holds(mark.span, one.span)).map((one) => one.lane + 1),
    );
    while (near.some((one) => one.lane === mark.lane)) mark.lane++;
    for (const box of own) {
      taken.push({ box, span: mark.span, lane: mark.lane });
      depths.set(box.line, Math.max(depths.get(box.line) ?? 1, mark.lane + 1));
    }
  });
  for (const line of lines) {
    line.element.style.setProperty("--below", `${PITCH * (depths.get(line) ?? 1)}px`);
  }
}

/** The shortest mark under the pointer. */
export function markAt(spans, event) {
  const { x, y } = pointOf(event);
  const isHit = (box) =>
    x >= box.x && x <= box.x + box.width && y >= box.y && y <= box.y + box.height;
  return spans
    .toSorted((a, b) => a.end - a.start - (b.end - b.start))
    .find((span) => boxesOf(span).some(isHit));
}

/** The span, with one edge moved as near to the pointer as it may stand. */
export function draggedTo(passage, span, side, event) {
  const { x, y } = pointOf(event),
    isStart = side === "start";
  let best = span,
    least = Infinity;
  for (const at of edgesFor(passage, span, side)) {
    const [box] = boxesOf(isStart ? { start: at, end: at + 1 } : { start: at - 1, end: at });
    if (!box) continue;
    const distance =
      100 * Math.abs(box.y + box.height / 2 - y) + Math.abs(box.x + (isStart ? 0 : box.width) - x);
    if (distance < least) [best, least] = [{ ...span, [side]: at }, distance];
  }
  return best;
}
