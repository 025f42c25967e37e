// Under the table: why the active cell is amber, its evidence, its rivals, and how to change it.

import { button, fill, form, h, once } from "./dom.js";
import { t } from "./language.js";
import { addRow, emptyCell, pickRival, removeRow, typeIn } from "./rowActions.js";
import { activeCell, columns, rows, settleFailure } from "./rowState.js";
import { watch } from "./store.js";

export const cellPane = h(".cell");

export const isTyping = () => Boolean(cellPane.querySelector("input"));

export function startTyping() {
  if (!rows.open || rows.failure || isTyping()) return;
  const was = activeCell()?.text ?? "",
    { row, column } = rows;
  let isOver = false;
  function finish(saves) {
    if (isOver) return;
    isOver = true;
    if (saves && input.value !== was) typeIn({ row, column, text: input.value });
    draw();
  }
  const input = h("input", {
    value: was,
    ariaLabel: columnName(),
    onblur: () => finish(true),
    onkeydown(event) {
      if (event.key === "Escape" && !event.isComposing) finish(false);
    },
  });
  fill(
    cellPane.querySelector(".value"),
    form(() => finish(true), input),
  );
  input.select();
  input.focus();
}

const columnName = () => columns().find(({ id }) => id === rows.column)?.name;

const context = ({ words: [before, own, after] }) =>
  h("span.context", h("span", h("bdi", before)), h("mark", own), h("span", after));
const whereabouts = ({ place, heading }) => [place, heading].filter(Boolean).join(" · ");

function failure({ message }) {
  return h(
    ".note.problem",
    { role: "alert" },
    h("p", t("notSaved", message)),
    h(
      ".buttons",
      button(t("retry"), () => settleFailure(true)),
      button(t("rows.letGo"), () => settleFailure(false)),
    ),
  );
}

function details() {
  const { text, reasons, quote, rivals = [] } = activeCell() ?? {};
  const rival = (one, at) =>
    button(
      [h("b.name", h("kbd", { ariaHidden: "true" }, at + 1), one.text), context(one)],
      once(() => pickRival(at)),
      { kind: "rival", title: whereabouts(one) },
    );
  const tool = (words, action, key) => button(t(words), once(action), { kind: "quiet", key });
  return [
    h(
      "header",
      h("span.name.hint", columnName()),
      h(".value", text ? h("b", text) : h("span.hint", t("rows.empty"))),
      reasons && h("span.reasons", { title: reasons }, reasons),
    ),
    h(
      ".evidence",
      quote
        ? h(
            "p.quote",
            h("span.name.hint", { title: whereabouts(quote) }, whereabouts(quote)),
            context(quote),
          )
        : h("p.hint", t(text ? "rows.noQuote" : "rows.howToFill")),
      rivals.map(rival),
    ),
    h(
      "footer",
      tool("rows.type", startTyping, "F2"),
      tool("rows.emptyIt", emptyCell, "Del"),
      tool("rows.addRow", addRow, "A"),
      tool("rows.removeRow", removeRow, "Shift Del"),
    ),
  ];
}

const draw = () => fill(cellPane, rows.failure ? failure(rows.failure) : rows.open && details());

watch(() => [rows.open?.id, rows.row, columnName(), activeCell(), rows.failure], draw);
