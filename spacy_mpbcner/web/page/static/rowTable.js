// The table: a page of documents, each with its rows.

import { button, fill, h } from "./dom.js";
import { language, t } from "./language.js";
import { goTo } from "./rowActions.js";
import { isTyping, startTyping } from "./rowCell.js";
import { columns, inTurn, isSaving, reload, rows, settled } from "./rowState.js";
import { api, changed, store, watch } from "./store.js";

const head = h("thead"),
  table = h("table", { role: "grid" }, head),
  scroller = h(".scroller", table),
  pager = h(".turning");
export const tablePane = [scroller, pager];

const NAME_WIDTH = 8.5,
  bodies = new Map();
let page = { documents: [], total: 0, skip: 0, page: 1 },
  shown = [],
  /** The id of the document under the mouse. */
  pointed = 0,
  /** The `open` document, if the server has since had something else to show for it. */
  outdated = null,
  latest = 0;

/** In em. It depends on nothing that the model does, so that columns stay where they are. */
function widthOf({ name, samples }) {
  const length = (text) => [...text].reduce((sum, one) => sum + (one > "\u00ff" ? 1 : 0.6), 0);
  if (!columns().some((one) => one.samples.length)) return 8.5;
  return 1.3 + Math.min(8, Math.max(2, length(name) / 2, ...samples.map(length)));
}

function drawHead({ model }) {
  const heading = ({ id, name, unit }) =>
    h(
      model.absent?.includes(id) ? "th.absent" : "th",
      { title: model.absent?.includes(id) ? t("rows.absent", name) : name },
      h("span", name, !name.includes(unit) && ` (${unit})`),
    );
  const widths = [NAME_WIDTH, ...columns().map(widthOf)];
  fill(head, h("tr", h("th", t("rows.document")), columns().map(heading)));
  for (const [at, cell] of [...head.firstChild.children].entries())
    cell.style.width = `${widths[at]}em`;
  table.style.minWidth = `${widths.reduce((sum, one) => sum + one)}em`;
}

function bodyOf({ id, name, state, rows: own, more }, isOpen) {
  const cell = (cells, row, column) => {
    const { text = "", amber, is_figure: isFigure } = cells[column] ?? {};
    const isActive = isOpen && row === rows.row && column === rows.column;
    return h(
      `td${amber ? ".amber" : ""}${isFigure ? ".figure" : ""}`,
      { title: text, ariaSelected: isActive, "data-row": row, "data-column": column },
      h("span", text),
    );
  };
  const title = h(
    "th",
    { rowSpan: own.length + Number(more > 0), title: name },
    h("span.name", name.split(/[\\/]/).at(-1)),
    h(`small.${state}`, t(`rows.state.${state}`)),
  );
  return h(
    `tbody.is-${state}${isOpen ? ".open" : ""}`,
    { "data-id": id },
    own.map((cells, row) =>
      h(
        "tr",
        !row && title,
        columns().map(({ id }) => cell(cells, row, id)),
      ),
    ),
    more > 0 && h("tr", h("td.hint", { colSpan: columns().length }, t("rows.more", more))),
  );
}

/** What the model does must change nothing under the mouse, nor the height of what is above. */
function steadied(fresh) {
  const at = shown.findIndex(({ id }) => id === pointed);
  const above = shown.slice(0, at + 1).map((old) => {
    const now = fresh.find(({ id }) => id === old.id) ?? old;
    const isSafe =
      old.id === pointed ? old.state === "waiting" : old.rows.length === now.rows.length;
    return isSafe ? now : old;
  });
  return [...above, ...fresh.filter(({ id }) => !above.some((old) => old.id === id))];
}

function draw() {
  shown = steadied(page.documents).map((one) => (one.id === rows.open?.id ? rows.open : one));
  const before = new Map(bodies);
  bodies.clear();
  for (const one of shown) {
    const isOpen = one === rows.open;
    const seen = JSON.stringify([one, isOpen && [rows.row, rows.column], columns(), language()]);
    const old = before.get(one.id);
    bodies.set(one.id, old?.seen === seen ? old : { seen, body: bodyOf(one, isOpen) });
  }
  fill(
    table,
    head,
    [...bodies.values()].map(({ body }) => body),
  );
  const turn = (by, words) =>
    button(t(words), () => turnTo(page.skip + by * page.page), {
      kind: "quiet",
      disabled: by < 0 ? !page.skip : page.skip + page.page >= page.total,
    });
  fill(
    pager,
    page.total > page.page && [
      turn(-1, "previousPage"),
      t("rows.range", page.skip + 1, page.skip + page.documents.length, page.total),
      turn(1, "nextPage"),
    ],
  );
}

function turnTo(skip) {
  rows.skip = skip;
  scroller.scrollTop = 0;
  changed();
}

const reveal = () =>
  table
    .querySelector("[aria-selected=true]")
    ?.scrollIntoView({ block: "nearest", inline: "nearest" });

async function fetchPage() {
  const own = ++latest,
    { shelf, open, skip } = rows;
  const query = new URLSearchParams({
    shelf,
    ...(open && { opened: open.id, version: open.version }),
    ...(skip !== null && { skip }),
  });
  const fresh = await api("GET", `rows?${query}`).catch(() => null);
  if (!fresh || own !== latest) return;
  const wasInSight = bodies.has(open?.id);
  page = fresh;
  draw();
  if (!wasInSight) reveal();
  const isBehind = open
    ? open.is_coming || open.columns !== store.overview.rows.version || fresh.is_overtaken
    : store.overview.rows.states.checked < store.overview.rows.total;
  outdated = isBehind || open === undefined ? { open } : null;
  changed();
}

const mustReload = () =>
  outdated !== null && outdated.open === rows.open && !isSaving() && !isTyping();
watch(mustReload, () => {
  if (!mustReload()) return;
  outdated = null;
  inTurn(reload);
});

table.addEventListener("mousedown", (event) => {
  const cell = event.target.closest("tbody :is(td, th)");
  if (!cell || event.button) return;
  event.preventDefault();
  // What was being typed is saved first, into its own cell.
  /** @type {HTMLElement} */ (document.activeElement).blur();
  const { row, column } = cell.dataset;
  goTo(Number(cell.closest("tbody").dataset.id), Number(row), Number(column));
  if (event.detail === 2 && column) settled().then(startTyping);
});
table.addEventListener("pointermove", ({ target }) => {
  pointed = Number(target.closest("tbody")?.dataset.id);
});
function letGo() {
  if (!pointed) return;
  pointed = 0;
  draw();
}
table.addEventListener("pointerleave", letGo);
addEventListener("keydown", letGo);

watch(
  ({ rows: own }) => own && [own.columns, own.model.absent],
  ({ rows: own }) => own && drawHead(own),
);
watch(
  ({ rows: own, filings }) =>
    store.view === "rows" &&
    own && [own.changes, own.total, filings, rows.open?.id, rows.shelf, rows.skip, store.offline],
  ({ rows: own }) => store.view === "rows" && own && fetchPage(),
);
watch(
  () => [rows.open, rows.row, rows.column, store.view],
  () => {
    draw();
    if (!pointed) reveal();
  },
);
