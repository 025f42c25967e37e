// The register's rows, each of which leads to its passage.

import { button, choice, fill, h, toast } from "./dom.js";
import { editor, open } from "./editor.js";
import { t } from "./language.js";
import { pagedList, searchBox } from "./paging.js";
import { api, show, store, watch } from "./store.js";

const head = h("header.buttons"),
  rows = h("");
export const mentions = h(".card.wide.mentions", head, rows);
export const hasRegister = ({ final, counts, versions, unfinished }) =>
  Boolean(final) && !counts.unread && !versions && !unfinished;

async function goTo({ id, start, end }) {
  const passage = await api("GET", `documents/${id}/passage?at=${start}`);
  editor.found = { passage, start: Number(start), end: Number(end) };
  await open(passage);
  show("desk");
}

/** Only what may be added up is shown as yuan. */
function valueIn(one) {
  const range = (key) => [one[key], one[`${key} to`]].filter(Boolean).join(" ~ ");
  if (one.yuan) return t("yuan", one.yuan.replace(/(?<!\.\d*)\B(?=(\d{3})+(?!\d))/g, ","));
  return h(
    "span.hint",
    [range("amount"), one.unit, range("date"), one.role].filter(Boolean).join(" "),
  );
}

const mentionRow = (one) =>
  h(
    "tr",
    h("td", one.label),
    h(
      "td",
      button(one.text, () => goTo(one).catch((error) => toast(error.message)), { kind: "link" }),
      h("p.hint", one.context),
    ),
    h("td", valueIn(one), one.check && h("p.doubt", one.check)),
    h("td", one.document, h("p.hint", one.place)),
    h("td", one.source),
  );

const COLUMNS = ["types", "column.text", "column.value", "column.place", "column.source"];
const list = pagedList(
  "mentions",
  { words: "", label: "", doubtful: false },
  (found, pager) => {
    const names = h(
      "thead",
      h(
        "tr",
        COLUMNS.map((name) => h("th", t(name))),
      ),
    );
    const table = h("table.listing", names, h("tbody", found.mentions.map(mentionRow)));
    fill(rows, found.total ? [table, pager] : h("p.hint", t("noResults")));
  },
  (why) => fill(rows, h("p.note", why)),
);

watch(
  ({ types }) => types.map((type) => type.name),
  ({ types }) => {
    const names = types.map((type) => type.name);
    const select = choice(
      { ariaLabel: t("types"), onchange: () => list.ask({ label: select.value }) },
      [["", t("anyType")], ...names.map((name) => [name, name])],
    );
    select.value = list.query.label = names.includes(list.query.label) ? list.query.label : "";
    const onchange = ({ target }) => list.ask({ doubtful: target.checked });
    fill(
      head,
      h("h2.spring", t("lookThrough")),
      h(
        "label.legend",
        h("input", { type: "checkbox", checked: list.query.doubtful, onchange }),
        t("onlyDoubtful"),
      ),
      select,
      searchBox(t("searchResults"), list),
    );
  },
);
watch(
  (overview) =>
    store.view === "results" && [
      hasRegister(overview),
      ["stamp", "rules", "runs", "filings", "types"].map((key) => overview[key]),
      list.query,
    ],
  (overview) => {
    mentions.hidden = !hasRegister(overview);
    if (store.view !== "results" || mentions.hidden) return;
    if (!rows.firstChild) fill(rows, h("i.spinner"));
    list.load();
  },
);
