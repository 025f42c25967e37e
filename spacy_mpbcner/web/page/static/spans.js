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
const coincides = (a, b) => a.start === b.start && a.end === b.end;
const isBlank = (character) => /\s/.test(character);

/** The user's mark replaces any mark on the same words, and a guess that it crosses. */
export function adding(spans, span) {
  const gives = (one) =>
    coincides(one, span) || (one.guess && overlaps(one, span) && !nests(one, span));
  return inOrder([...spans.filter((one) => !gives(one)), { ...span, guess: false }]);
}

/** Moving an edge leaves every other mark as it is. */
export const moving = (spans, old, span) =>
  inOrder([...without(spans, old), { ...span, guess: false }]);

// What parts two names: a tab, a blank line, or a space between Chinese characters.
const BREAK = /[\t\f\u2029]|\n\s*\n|\p{sc=Han}[^\S\r\n]+\p{sc=Han}/gu;
const breaksIn = (words) => words.match(BREAK)?.length ?? 0;

/** The stretches that differ from the span's words at most in width and in how they are wrapped. */
function spellings(text, span) {
  const seen = [...text]
    .map((letter, at) => ({ at, plain: letter.normalize("NFKC") }))
    .filter(({ plain }) => !/[\s\p{Cf}]/u.test(plain));
  const wanted = seen.filter(({ at }) => span.start <= at && at < span.end);
  if (!wanted.length) return [];
  return seen
    .flatMap(({ at }, first) =>
      wanted.every(({ plain }, n) => seen[first + n]?.plain === plain)
        ? { start: at, end: seen[first + wanted.length - 1].at + 1, type: span.type }
        : [],
    )
    .filter((one) => breaksIn(textOf(text, one)) <= breaksIn(textOf(text, span)));
}

/** The span and its words elsewhere, unless that cuts a number, a Latin word or another mark. */
export function occurrences(text, spans, span) {
  const letters = [...text],
    found = [span];
  const joins = (at) => {
    const around = letters.slice(Math.max(0, at - 2), at + 1).join("");
    return (
      at < letters.length && /(\w\w|\d[.,]\d)$/.test(around.replaceAll("，", " ").normalize("NFKC"))
    );
  };
  const allows = (old, one) => {
    if (old.type === one.type && nests(old, one) && holds(old, one)) return false;
    return old.guess || !overlaps(old, one) || nests(old, one) || keyOf(old) === keyOf(one);
  };
  for (const one of spellings(text, span)) {
    const isFree =
      !found.some((old) => overlaps(old, one)) && spans.every((old) => allows(old, one));
    if (isFree && !joins(one.start) && !joins(one.end)) found.push(one);
  }
  return found;
}

/** The offsets at which an edge may stand: not inside an emoji, and not beside the mark's own blank. */
function edgesIn(text, side) {
  const edges = [];
  let offset = 0;
  for (const { segment } of new Intl.Segmenter().segment(text)) {
    const end = offset + [...segment].length;
    if (!isBlank(segment)) edges.push(side === "start" ? offset : end);
    offset = end;
  }
  return edges;
}

/** Of those, the ones that leave the span some text, and do not make it one with another mark. */
export function edgesFor({ text, spans }, span, side) {
  const others = without(spans, span);
  return edgesIn(text, side).filter((at) => {
    const moved = { ...span, [side]: at };
    return moved.start < moved.end && !others.some((one) => keyOf(one) === keyOf(moved));
  });
}

export function nudged(passage, span, side, step) {
  const edges = edgesFor(passage, span, side);
  const to =
    step > 0 ? edges.find((at) => at > span[side]) : edges.findLast((at) => at < span[side]);
  return { ...span, [side]: to ?? span[side] };
}

export function trimmed(text, { start, end }) {
  const letters = [...text];
  while (start < end && isBlank(letters[start])) start++;
  while (start < end && isBlank(letters[end - 1])) end--;
  return start < end ? { start, end } : null;
}
