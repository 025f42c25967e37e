// Changes to a passage's marks. Offsets count code points, as the server's do.

export const keyOf = (span) => `${span.start}:${span.end}:${span.type}`;
export const textOf = (text, span) => [...text].slice(span.start, span.end).join("");
export const holds = (outer, inner) => outer.start <= inner.start && inner.end <= outer.end;
export const without = (spans, gone) => spans.filter((one) => keyOf(one) !== keyOf(gone));
export const lacking = (some, others) =>
  some.filter((a) => others.every((b) => keyOf(a) !== keyOf(b)));
export const inOrder = (spans) => spans.toSorted((a, b) => a.start - b.start || b.end - a.end);

const overlaps = (a, b) => a.start < b.end && b.start < a.end;
const nests = (a, b) => holds(a, b) !== holds(b, a);
const isBlank = (character) => /\s/.test(character);

/** The user's mark replaces a guess that it equals or crosses. */
export function adding(spans, span) {
  const kept = spans.filter((one) => !(one.guess && overlaps(one, span) && !nests(one, span)));
  return inOrder([...without(kept, span), { ...span, guess: false }]);
}

/** The same text elsewhere, unless that cuts a number, a Latin word or one of the user's marks. */
export function occurrences(text, spans, span) {
  const letters = [...text],
    wanted = textOf(text, span),
    size = span.end - span.start,
    found = [];
  const joins = (at) =>
    /(\w\w|\d[.,]\d)$/.test(letters.slice(Math.max(0, at - 2), at + 1).join(""));
  for (let start = 0; start + size <= letters.length; start++) {
    const one = { start, end: start + size, type: span.type };
    const isWhole = !joins(start) && !(one.end < letters.length && joins(one.end));
    if (letters.slice(start, one.end).join("") !== wanted) continue;
    const rivals = [...found, ...spans.filter((old) => !old.guess)].filter((old) =>
      overlaps(old, one),
    );
    if (
      start === span.start ||
      (isWhole && rivals.every((old) => holds(old, one) || holds(one, old)))
    ) {
      found.push(one);
    }
  }
  return found;
}

/** The offsets at which an edge may stand: not inside an emoji, and not beside the mark's own blank. */
export function edgesIn(text, side) {
  const edges = [];
  let offset = 0;
  for (const { segment } of new Intl.Segmenter().segment(text)) {
    const end = offset + [...segment].length;
    if (!isBlank(segment)) edges.push(side === "start" ? offset : end);
    offset = end;
  }
  return edges;
}

export function nudged(text, span, side, step) {
  const edges = edgesIn(text, side);
  const to =
    step > 0 ? edges.find((at) => at > span[side]) : edges.findLast((at) => at < span[side]);
  const moved = { ...span, [side]: to ?? span[side] };
  return moved.start < moved.end ? moved : span;
}

export function trimmed(text, { start, end }) {
  const letters = [...text];
  while (start < end && isBlank(letters[start])) start++;
  while (start < end && isBlank(letters[end - 1])) end--;
  return start < end ? { start, end } : null;
}
