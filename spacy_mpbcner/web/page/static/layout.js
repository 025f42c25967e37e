// A text as prose and tables, a block for each line, and the way between its offsets and the browser's.

import { h } from "./dom.js";
import { trimmed } from "./spans.js";

/** Each of `lines` has its `element`, its text `node`, its `letters`, and the offset of its `start`. */
export function layOut(text, layout) {
  const letters = [...text],
    lines = [];
  function prose({ start, end }) {
    const pieces = letters
      .slice(start, end)
      .join("")
      .matchAll(/([\r\n\v\f\u2028\u2029]*)([^\r\n\v\f\u2028\u2029]+)/g);
    return [...pieces].map(([, gap, words]) => {
      const element = h(/\n\r?\n$/.test(gap) ? "p.parted" : "p", words);
      lines.push({
        element,
        node: element.firstChild,
        letters: [...words],
        start: start + gap.length,
      });
      start += gap.length + lines.at(-1).letters.length;
      return element;
    });
  }
  function cell(one) {
    if (!one) return h("td");
    const name = ["header", "key"].includes(one.role) ? "th" : "td";
    return h(name, { rowSpan: one.rows, colSpan: one.columns }, prose(one));
  }
  const table = ({ headings, rows }) =>
    h(
      "table.cells",
      headings.length > 0 &&
        h(
          "thead",
          h(
            "tr",
            headings.map((words) => h("th", words)),
          ),
        ),
      h(
        "tbody",
        rows.map((row) => h("tr", row.map(cell))),
      ),
    );
  return { elements: layout.flatMap((part) => (part.rows ? table(part) : prose(part))), lines };
}

export const linesOf = (lines, { start, end }) =>
  lines.filter((line) => line.start < end && start < line.start + line.letters.length);

export function rangeIn({ node, letters, start }, span, range = new Range()) {
  const units = (offset) => {
    const count = Math.min(Math.max(0, offset - start), letters.length);
    return node.length === letters.length ? count : letters.slice(0, count).join("").length;
  };
  range.setStart(node, units(span.start));
  range.setEnd(node, units(span.end));
  return range;
}

/** A `range` for each `line` that the span reaches. */
export const rangesOf = (lines, span) =>
  linesOf(lines, span).map((line) => ({ line, range: rangeIn(line, span) }));

/** The part of the selection that lies in these lines of `text`, without blanks at its ends. */
export function selectedIn(text, lines) {
  const selection = getSelection();
  if (!selection || selection.isCollapsed) return null;
  const range = selection.getRangeAt(0);
  const touched = lines.filter((line) => range.intersectsNode(line.node));
  if (!touched.length) return null;
  const first = touched[0],
    last = touched.at(-1);
  const offset = (line, units) => line.start + [...line.node.data.slice(0, units)].length;
  return trimmed(text, {
    start: offset(first, range.startContainer === first.node ? range.startOffset : 0),
    end: offset(last, range.endContainer === last.node ? range.endOffset : Infinity),
  });
}
