// The table's columns: from the user's spreadsheet, or by name.

import { button, closeDialog, fill, form, h, showDialog, toast } from "./dom.js";
import { encoded, MOST_BYTES } from "./importing.js";
import { t } from "./language.js";
import { columns, inTurn, load, settled } from "./rowState.js";
import { act, store } from "./store.js";

const namesIn = (text) =>
  text
    .split(/[、,，;；\t\n]+(?![^(（]*[)）])/)
    .map((one) => one.trim())
    .filter(Boolean);
const putColumns = (version, named) => act("PUT", "rows/columns", { version, columns: named });

export function chooseSpreadsheet() {
  const input = h("input", { type: "file", accept: ".xlsx,.xlsm,.xls,.et,.ods,.csv,.tsv" });
  input.onchange = () => give(input.files[0]);
  input.click();
}

async function give(file, winner = null) {
  const title = t("rows.give"),
    close = (words) => button(t(words), closeDialog);
  showDialog(title, h("p.legend", h("i.spinner"), t("rows.giving")));
  try {
    if (file.size > MOST_BYTES) throw new Error(t("tooLarge"));
    const [name, content] = await encoded(file);
    await settled();
    const notes = await act("POST", "rows/spreadsheet", { name, content, winner });
    inTurn(() => load({}));
    if (notes.length)
      showDialog(
        title,
        notes.map((one) => h("p.note", one)),
        h(".buttons", close("close")),
      );
    else closeDialog();
  } catch (error) {
    const choose = (one) => button(t(`rows.winner.${one}`), () => give(file, one));
    const isQuestion = error.code === "rows_differ";
    showDialog(
      title,
      h(isQuestion ? "p.note" : "p.note.problem", error.message),
      h(".buttons", isQuestion ? [close("cancel"), ["sheet", "page"].map(choose)] : close("close")),
    );
  }
}

/** The screen of a project that has no columns yet. */
export function beginning() {
  const input = h("input", {
    name: "names",
    required: true,
    ariaLabel: t("rows.names"),
    placeholder: t("rows.namesExample"),
  });
  const begin = () =>
    putColumns(
      0,
      namesIn(input.value).map((name) => [null, name]),
    ).catch((error) => toast(error.message));
  // A header that was copied from a spreadsheet has tabs, which a field would turn into spaces.
  input.onpaste = (event) => {
    event.preventDefault();
    input.setRangeText(
      namesIn(event.clipboardData.getData("text")).join(t("comma")),
      input.selectionStart,
      input.selectionEnd,
      "end",
    );
  };
  return h(
    ".card.beginning",
    h("h1", t("rows.welcome")),
    h("p.hint", t("rows.welcomeHint")),
    h("h2", t("rows.begun")),
    h("p.hint", t("rows.begunHint")),
    h(".buttons", button(t("rows.choose"), chooseSpreadsheet, { kind: "primary" })),
    h("h2", t("rows.names")),
    h("p.hint", t("rows.namesHint")),
    form(begin, h(".adder", input, h("button", t("rows.begin")))),
  );
}

export function showColumns() {
  const { version } = store.overview.rows,
    list = h("ol.columns"),
    problem = h("p.problem", { role: "alert" });
  function line(id, name) {
    const item = h(
      "li.adder",
      { "data-id": id ?? "" },
      h("input", { value: name, ariaLabel: t("name") }),
      button("↑", () => item.previousSibling?.before(item), { ariaLabel: t("rows.moveLeft") }),
      button(t("remove"), () => item.remove(), { kind: "risky" }),
    );
    return item;
  }
  function add() {
    list.append(line(null, ""));
    list.lastChild.firstChild.focus();
  }
  async function save() {
    const named = [...list.children].map((item) => [
      Number(item.dataset.id) || null,
      item.firstChild.value,
    ]);
    try {
      await settled();
      await putColumns(
        version,
        named.filter(([id, name]) => id || name.trim()),
      );
      closeDialog();
    } catch (error) {
      fill(problem, error.message);
    }
  }
  showDialog(
    t("rows.columns"),
    form(
      save,
      h("p.hint", t("rows.columnsHint")),
      fill(
        list,
        columns().map(({ id, name }) => line(id, name)),
      ),
      problem,
      h(
        ".buttons",
        button(t("rows.addColumn"), add),
        h("span.spring"),
        button(t("cancel"), closeDialog),
        h("button.primary", t("save")),
      ),
    ),
  );
}
