// The download, and the truth about what it holds.

import { button, closeDialog, h, showDialog, toast } from "./dom.js";
import { t } from "./language.js";
import { rows, settled } from "./rowState.js";
import { saveAs } from "./saving.js";
import { refresh, request, store } from "./store.js";

/** What is in the user's spreadsheet or was worked on, and has no document. */
export function strays({ unplaced, gone }) {
  const names = (all) => all.slice(0, 8).join(t("comma")) + (all.length > 8 ? "…" : "");
  const [kept, left] = [true, false].map((is) =>
    gone.filter((one) => one.is_kept === is).map((one) => one.name),
  );
  const count = (unplaced?.count ?? 0) + kept.length;
  return [
    count > 0 && t("rows.unplaced", count, names([...(unplaced?.names ?? []), ...kept])),
    left.length > 0 && t("rows.gone", left.length, names(left)),
  ].filter(Boolean);
}

async function save() {
  showDialog(t("rows.download"), h("p.legend", h("i.spinner"), t("rows.writing")));
  try {
    const response = await request("POST", "rows/download").finally(closeDialog);
    await saveAs(`${store.overview.name}-${t("rows.file")}.xlsx`, response);
  } catch (error) {
    toast(error.message);
  }
}

export async function download() {
  await settled();
  await refresh();
  const { reading, counts, versions, unfinished, rows: table } = store.overview,
    { total, states, amber } = table;
  const caveats = [
    total > states.checked && t("rows.holdsUnchecked", total - states.checked, amber),
    states.revised && t("rows.holdsRevised", states.revised),
    states.waiting && t("rows.holdsUnread", states.waiting),
    (reading?.length || counts.blank) && t("rows.holdsUnreadable"),
    rows.failure && t("rows.holdsUnsaved"),
    ...strays(table),
  ].filter(Boolean);
  // With documents that may count twice, the server refuses and says why.
  if (!caveats.length || versions || unfinished) return save();
  showDialog(
    t("rows.download"),
    h("p", t("rows.holdsChecked", states.checked, total)),
    caveats.map((one) => h("p.note", one)),
    h(
      ".buttons",
      button(t("cancel"), closeDialog),
      button(t("rows.downloadAnyway"), save, { kind: "primary" }),
    ),
  );
}
