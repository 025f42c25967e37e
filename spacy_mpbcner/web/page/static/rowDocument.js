// The open document beside the table, with the words that its cells came from.

import { button, fill, h } from "./dom.js";
import { t } from "./language.js";
import { layOut, rangesOf, selectedIn } from "./layout.js";
import { activeCell, rows } from "./rowState.js";
import { api, changed, show, store, watch } from "./store.js";

const notes = h(""),
  body = h(".text");
export const documentPane = h(".paper", notes, body);

const NOTHING = { id: 0, text: "", lines: [], start: 0, end: 0 };
/** A long document comes in stretches. */
let stretch = NOTHING,
  latest = 0;

export function selectedText() {
  const span = stretch.id === rows.open?.id && selectedIn(stretch.text, stretch.lines);
  return span ? { start: span.start + stretch.start, end: span.end + stretch.start } : null;
}

export const unselectText = () => getSelection()?.removeAllRanges();

async function showStretch(id, at) {
  const own = ++latest,
    { text, layout, start, end, length } = await api("GET", `documents/${id}?at=${at}`);
  if (own !== latest) return;
  const { elements, lines } = layOut(text, layout);
  const turn = (words, to) => button(t(words), () => showStretch(id, to).then(paint));
  stretch = { id, text, lines, start, end };
  fill(
    body,
    start > 0 && turn("earlierPart", start - 1),
    elements,
    end < length && turn("laterPart", end),
  );
  documentPane.scrollTop = 0;
}

const rangesAt = ({ start, end }) =>
  rangesOf(stretch.lines, { start: start - stretch.start, end: end - stretch.start }).map(
    ({ range }) => range,
  );

let active = [];
function paint() {
  const cells = rows.open?.rows.flatMap(Object.values) ?? [];
  const kinds = {
    filled: cells.flatMap((one) => one.quote ?? []),
    rival: activeCell()?.rivals ?? [],
    active,
  };
  for (const [kind, spans] of Object.entries(kinds)) {
    if (!CSS.highlights.has(kind)) CSS.highlights.set(kind, new Highlight());
    const highlight = CSS.highlights.get(kind);
    highlight.clear();
    for (const range of spans.flatMap(rangesAt)) highlight.add(range);
  }
}

/** It only scrolls if the words are out of sight. */
function reveal(span) {
  const box = rangesAt(span)[0]?.getBoundingClientRect(),
    frame = documentPane.getBoundingClientRect();
  if (!box) return;
  if (box.top < frame.top || box.bottom > frame.bottom)
    documentPane.scrollTop += box.top - frame.top - frame.height / 3;
  if (box.left < frame.left || box.right > frame.right - 16)
    documentPane.scrollLeft += box.left - frame.left - frame.width / 3;
}

let following = 0;
async function follow() {
  const own = ++following,
    { open, row, column } = rows,
    cell = activeCell();
  if (open?.id !== stretch.id) {
    stretch = NOTHING;
    latest++;
    fill(body);
  }
  if (!open) return;
  const places = cell?.is_typed
    ? await api("GET", `rows/${open.id}/places?row=${row}&column=${column}`)
    : [cell?.quote].filter(Boolean);
  const first = places[0] ?? cell?.rivals[0];
  if (own !== following) return;
  if (!stretch.id || (first && !(stretch.start <= first.start && first.start < stretch.end)))
    await showStretch(open.id, first?.start ?? 0);
  if (own !== following) return;
  active = places;
  paint();
  if (first) reveal(first);
}

function emptiness({ rows: table, running }) {
  if (rows.open === undefined || running.intake)
    return h(".empty", h("i.spinner"), h("h2", t("reading")));
  if (table.total > table.states.checked) return null;
  if (table.total) return h(".empty", h("h2", t("rows.allDone", table.total)));
  const add = button(t("rows.addDocuments"), () => show("documents"), { kind: "primary" });
  return h(".empty", h("h2", t("rows.noDocuments")), add);
}

const remarks = ({ state, unchecked, notes: own }) =>
  [
    state === "revised" && t("rows.revised"),
    unchecked.length > 0 && t("rows.newColumns", unchecked.join(t("comma"))),
    ...own,
  ]
    .filter(Boolean)
    .map((words) => h("p.note", words));

watch(
  ({ rows: table, running }) =>
    table &&
    (rows.open
      ? [rows.open.state, rows.open.unchecked, rows.open.notes]
      : [rows.open === null, table.total, table.states.checked, running.intake]),
  (overview) => overview.rows && fill(notes, rows.open ? remarks(rows.open) : emptiness(overview)),
);
watch(
  () => [rows.open?.id, rows.open?.version, rows.row, rows.column, store.view, store.offline],
  // The frame says so if the server is gone, and this runs again when it is back.
  () => store.view === "rows" && follow().catch(() => null),
);

// A drag that begins in the old selection would move that, and select nothing.
body.addEventListener(
  "mousedown",
  (event) => !event.button && !event.shiftKey && event.detail < 2 && unselectText(),
);
document.addEventListener("selectionchange", () => store.view === "rows" && changed());
