// The view of the user's own table: its bar, its keys, and the panes in their places.

import { $, button, closeDialog, fill, h, once, showDialog } from "./dom.js";
import { onKeys } from "./keyboard.js";
import { t } from "./language.js";
import { order } from "./model.js";
import * as does from "./rowActions.js";
import { cellPane, isTyping, startTyping } from "./rowCell.js";
import { beginning, chooseSpreadsheet, showColumns } from "./rowColumns.js";
import { documentPane, selectedText, unselectText } from "./rowDocument.js";
import { download, strays } from "./rowDownload.js";
import { activeCell, inTurn, isChecked, isSaving, redo, reload, rows, undo } from "./rowState.js";
import { tablePane } from "./rowTable.js";
import { changed, store, watch } from "./store.js";

const shelves = h(".filters.pills"),
  doing = h("span.legend"),
  tools = h(".buttons"),
  title = h("header"),
  steps = h("footer");
const workplace = h(
  ".workplace",
  h(".bar", shelves, h("span.spring"), doing, tools),
  h(".card.sheet", tablePane, cellPane),
  h("article.card", title, documentPane, steps),
);

function activity({ running, rows: { model, states } }) {
  if (model.problem || !running.learner)
    return button(t("modelStopped"), () => showTrouble(model.problem), { kind: "warning" });
  if (model.activity === "idle")
    return model.taught ? t("rows.taught", model.taught) : t("rows.fromNames");
  const share = model.progress ? ` ${Math.round(100 * model.progress)}%` : "";
  const words =
    model.activity === "filling" && states.waiting ? "left" : (model.activity ?? "starting");
  return [h("i.spinner"), t(`rows.doing.${words}`, states.waiting ?? 0), share];
}

function showTrouble(problem) {
  const retry = () => order(null).then(closeDialog);
  showDialog(
    t("modelStopped"),
    problem && h("p.note.problem", problem),
    h(".buttons", button(t("close"), closeDialog), button(t("retry"), retry, { kind: "primary" })),
  );
}

const troublesOf = (table) => [...strays(table), ...table.model.troubles];

function showLessons() {
  const table = store.overview.rows;
  showDialog(
    t("rows.lessons"),
    troublesOf(table).map((one) => h("p.note", one)),
    table.model.expectations.map((one) => h("p", one)),
    h(".buttons", button(t("close"), closeDialog)),
  );
}

function toShelf(shelf) {
  Object.assign(rows, { shelf, skip: null });
  changed();
}

/** What Enter does now. */
function mainStep() {
  if (selectedText()) return "rows.takeSelection";
  if (activeCell()?.amber) return activeCell().text ? "rows.accept" : "rows.acceptEmpty";
  if (rows.open.rows.some((cells) => Object.values(cells).some(({ amber }) => amber)))
    return "rows.nextAmber";
  return isChecked(rows.open) ? "rows.next" : "rows.confirm";
}

watch(
  ({ rows: table }) => Boolean(table),
  ({ rows: table }) => fill($("#rows"), table ? workplace : beginning()),
);
watch(
  ({ rows: table }) => table && [table.total, table.states, table.doubted, rows.shelf],
  ({ rows: table }) => {
    if (!table) return;
    const { total, states, doubted } = table;
    const counts = {
      all: total,
      unchecked: total - states.checked,
      amber: doubted,
      checked: states.checked,
    };
    const pill = ([shelf, count]) =>
      button([t(`rows.shelf.${shelf}`), h("small", count)], () => toShelf(shelf), {
        ariaPressed: shelf === rows.shelf,
      });
    fill(shelves, Object.entries(counts).map(pill));
  },
);
watch(
  ({ rows: table, running }) => table && [table.model, table.states.waiting, running.learner],
  (overview) => overview.rows && fill(doing, activity(overview)),
);
watch(
  ({ rows: table }) => table && [troublesOf(table).length > 0, table.model.expectations.length > 0],
  ({ rows: table }) =>
    table &&
    fill(
      tools,
      button(t("rows.lessons"), showLessons, {
        kind: strays(table).length || table.model.has_misses ? "warning" : "quiet",
        disabled: !troublesOf(table).length && !table.model.expectations.length,
      }),
      button(t("rows.columns"), showColumns),
      button(t("rows.give"), chooseSpreadsheet),
      button(t("rows.download"), once(download), { kind: "primary" }),
    ),
);
watch(
  () => [rows.open?.name, rows.open?.state],
  () => {
    const { open } = rows;
    fill(
      title,
      open && [
        h("b.name", { title: open.name }, open.name),
        h(`span.badge.${isChecked(open) ? "confirmed" : "new"}`, t(`rows.state.${open.state}`)),
        h("span.spring"),
        !["guessed", "waiting"].includes(open.state) &&
          button(t("rows.reset"), once(does.reset), { kind: "quiet", title: t("rows.resetHint") }),
      ],
    );
  },
);
watch(
  () => [rows.open && mainStep(), !rows.history.length, !rows.future.length],
  () =>
    fill(
      steps,
      button(t("undo"), undo, { title: "Ctrl+Z", disabled: !rows.history.length }),
      button(t("redo"), redo, { title: "Ctrl+Y", disabled: !rows.future.length }),
      h("span.spring"),
      rows.open && [
        button(t("skip"), once(does.skip), { key: "S" }),
        button(t(mainStep()), once(does.goOn), { kind: "primary", key: "Enter" }),
      ],
    ),
);

// The server words the reasons, so another language needs them again.
watch(
  () => null,
  () => rows.open && inTurn(reload),
);

const digits = [..."123456789"].map((digit) => [
  `Digit${digit}`,
  () => does.pickRival(Number(digit) - 1),
]);
const REPEATING = {
  ArrowLeft: () => does.moveAcross(-1),
  ArrowRight: () => does.moveAcross(1),
  ArrowUp: () => does.moveDown(-1),
  ArrowDown: () => does.moveDown(1),
};
const ONCE = {
  ...Object.fromEntries(digits),
  Enter: does.goOn,
  "Control+Enter": does.confirm,
  Delete: does.emptyCell,
  Backspace: does.emptyCell,
  "Shift+Delete": does.removeRow,
  "Shift+Backspace": does.removeRow,
  F2: startTyping,
  Escape: unselectText,
  KeyA: does.addRow,
  KeyN: does.nextAmber,
  KeyS: does.skip,
  "Control+KeyZ": undo,
  "Control+KeyY": redo,
  "Control+Shift+KeyZ": redo,
};
const HELP = {
  Enter: "rows.key.enter",
  "Ctrl+Enter": "rows.key.confirm",
  "1 … 9": "rows.key.rival",
  N: "rows.key.amber",
  "← → ↑ ↓": "rows.key.move",
  F2: "rows.type",
  Delete: "rows.emptyIt",
  A: "rows.addRow",
  "Shift+Delete": "rows.removeRow",
  S: "skip",
  "Ctrl+Z": "undo",
  "Ctrl+Y": "redo",
};
const actionOf = (name) => store.overview?.rows && (REPEATING[name] ?? ONCE[name]);
onKeys("rows", { actionOf, repeating: REPEATING, help: HELP });

addEventListener("beforeunload", (event) => {
  if (isSaving() || isTyping() || rows.failure) event.preventDefault();
});
