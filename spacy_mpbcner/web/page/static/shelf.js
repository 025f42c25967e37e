// Find any passage, and open it.

import { $, button, choice, fill, h } from "./dom.js";
import { open } from "./editor.js";
import { t } from "./language.js";
import { pagedList, searchBox } from "./paging.js";
import { sourceOf } from "./source.js";
import { colourOf, show, store, typeOf, watch } from "./store.js";

const SHELVES = ["confirmed", "disputed", "unchecked", "skipped", "all"];
// These show only while they hold something.
const RARE = ["revised", "drafts", "examples"];
const list = pagedList("passages", { shelf: "all", words: "", type: 0 }, draw),
  { query, ask } = list;
/** How far the list is scrolled, which hiding it forgets, and the query that it was for. */
let place = 0,
  drawnFor = "";
const tabs = h(".pills"),
  filters = h(".filters"),
  results = h(".found");

export function showShelf(shelf) {
  Object.assign(query, { shelf, words: "", type: 0, skip: 0 });
  place = 0;
  show("shelf");
}

/** Nested marks show as their innermost here. */
function preview({ text, spans, matches }) {
  const letters = [...text],
    known = spans.filter((span) => typeOf(span.type));
  const cuts = [
    ...new Set([
      0,
      letters.length,
      ...[...known, ...matches].flatMap((span) => [span.start, span.end]),
    ]),
  ];
  return cuts
    .sort((a, b) => a - b)
    .slice(1)
    .map((end, at) => {
      const covers = (span) => span.start < end && end <= span.end,
        words = letters.slice(cuts[at], end).join("");
      const part = matches.some(covers) ? h("b.match", words) : words,
        over = known.filter(covers);
      if (!over.length) return part;
      const tags = over.filter((span) => span.end === end).reverse();
      return [
        h(over.at(-1).guess ? "mark.guess" : "mark", colourOf(over.at(-1).type), part),
        tags.map((span) =>
          h("small", colourOf(span.type), typeOf(span.type).name + (span.guess ? "?" : "")),
        ),
      ];
    });
}

function draw({ total, passages }, pager) {
  const { shelf } = query;
  const isToDo = !["confirmed", "all"].includes(shelf),
    ids = passages.map((one) => one.id);
  const rows = passages.map((one, at) => {
    const go = () => open(one.id, isToDo ? ids.slice(at + 1) : []).then(() => show("desk"));
    return button([h("span.source", sourceOf(one)), h("span.preview", preview(one))], go, {
      kind: "card",
    });
  });
  const why =
    query.words || Number(query.type)
      ? "noMatch"
      : RARE.includes(shelf)
        ? "noMatch"
        : `none.${shelf}`;
  fill(results, total ? [rows, pager] : h(".empty", h("p", t(why))));
  $("main").scrollTop = drawnFor === JSON.stringify(query) ? place : 0;
  drawnFor = JSON.stringify(query);
}

$("main").addEventListener("scroll", () => {
  if (store.view === "shelf") place = $("main").scrollTop;
});
fill($("#shelf"), h("header", tabs, filters), results);

watch(
  ({ stamp }) => [stamp[0], store.view],
  ({ types }) => {
    const options = [[0, t("anyType")], ...types.map((type) => [type.id, type.name])];
    const select = choice(
      { ariaLabel: t("types"), onchange: () => ask({ type: select.value }) },
      options,
    );
    select.value = query.type = typeOf(Number(query.type))?.id ?? 0;
    fill(filters, select, searchBox(t("search"), list));
  },
);
watch(
  ({ counts }) => [counts, query.shelf],
  ({ counts }) => {
    const sizes = { ...counts, all: counts.new + counts.skipped + counts.confirmed };
    fill(
      tabs,
      [...SHELVES, ...RARE.filter((shelf) => sizes[shelf] || shelf === query.shelf)].map((shelf) =>
        button(
          [t(`shelf.${shelf}`), h("small", sizes[shelf].toLocaleString("en"))],
          () => ask({ shelf }),
          { ariaPressed: shelf === query.shelf },
        ),
      ),
    );
  },
);
watch(
  ({ counts, stamp }) => store.view === "shelf" && [counts, stamp, query],
  () => store.view === "shelf" && list.load(),
);
