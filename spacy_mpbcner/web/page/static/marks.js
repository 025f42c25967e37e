// Draw the marks over the text: each is a line and a tag in a lane of its own, inner ones first.

import { $, fill, h } from "./dom.js";
import { t } from "./language.js";
import { edgesFor, holds, keyOf, textOf } from "./spans.js";
import { colourOf, typeOf } from "./store.js";
import { boxesOf, lines, pointOf } from "./text.js";

const GAP = 3;
export const placed = ({ x, y, width, height }) => ({
  "--x": x,
  "--y": y,
  "--w": width,
  "--h": height,
});

export function drawMarks(text, spans, active, { onPick, onGrab }) {
  const marks = spans
    .filter((span) => typeOf(span.type))
    .toSorted((a, b) => a.end - a.start - (b.end - b.start))
    .map((span) => {
      const { name } = typeOf(span.type),
        isActive = keyOf(span) === active;
      const ariaLabel = `${textOf(text, span)}: ${name}${span.guess ? ` (${t("guess")})` : ""}`;
      const about = {
        type: "button",
        ariaLabel,
        ariaPressed: isActive,
        onclick: () => onPick(span),
      };
      const tag = h("button.tag", about, h("span", name), span.guess && "?");
      const element = h(".mark", colourOf(span.type), tag);
      element.classList.toggle("guess", span.guess);
      element.classList.toggle("active", isActive);
      return { span, tag, element, isActive };
    });
  fill(
    $("#marks"),
    marks.map((mark) => mark.element),
  );
  chooseLanes(marks);
  const drawn = marks.map((mark) => [mark, boxesOf(mark.span)]);
  for (const [{ span, tag, element, lane, left, isActive }, boxes] of drawn) {
    if (!boxes.length) continue;
    element.style.setProperty("--lane", lane);
    for (const [key, value] of Object.entries(placed({ ...boxes[0], x: left }))) {
      tag.style.setProperty(key, value);
    }
    element.prepend(
      ...boxes.flatMap((box) => [h("i.tint", placed(box)), h("i.line", placed(box))]),
    );
    for (const [side, box] of isActive
      ? [
          ["start", boxes[0]],
          ["end", boxes.at(-1)],
        ]
      : []) {
      const onpointerdown = (event) => onGrab(event, span, side);
      element.append(h(`i.handle.${side}`, { ...placed(box), onpointerdown }));
    }
  }
}

/** Lanes go by pixels, since a tag can be wider than its text. */
function chooseLanes(marks) {
  const room = $("#passage").clientWidth;
  const collide = (a, b) =>
    Math.abs(a.y - b.y) < 10 && a.x < b.x + b.width - 1 && b.x < a.x + a.width - 1;
  marks.forEach((mark, index) => {
    const [first, ...rest] = boxesOf(mark.span),
      width = mark.tag.offsetWidth + GAP;
    mark.left = Math.min(first?.x, room - width);
    mark.taken = first ? [first, { ...first, x: mark.left, width }, ...rest] : [];
    const near = marks
      .slice(0, index)
      .filter((other) => other.taken.some((a) => mark.taken.some((b) => collide(a, b))));
    mark.lane = Math.max(
      0,
      ...near.filter((one) => holds(mark.span, one.span)).map((one) => one.lane + 1),
    );
    while (near.some((one) => one.lane === mark.lane)) mark.lane++;
  });
  for (const line of lines) {
    const own = marks.filter((mark) => mark.taken.some((box) => box.line === line));
    line.element.style.setProperty("--lanes", Math.max(1, ...own.map((mark) => mark.lane + 1)));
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
