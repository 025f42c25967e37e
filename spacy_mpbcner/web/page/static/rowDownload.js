// The download, and the truth about what it holds.

import { button, closeDialog, h, showDialog, toast } from "./dom.js";
import { t } from "./language.js";
import { rows, settled } from "./rowState.js";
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
  closeDialog();
  try {
    const href = URL.createObjectURL(await (await request("POST", "rows/download")).blob());
    h("a", { href, download: `${store.overview.name}-${t("rows.file")}.xlsx` }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
  } catch (error) {
    toast(error.message);
  }
}

export async function download() {
  await settled();
  await refresh();
  const { running, rows: table } = store.overview,
    { total, states, amber } = table;
  const caveats = [
    total > states.checked && t("rows.holdsUnchecked", total - states.checked, amber),
    states.revised && t("rows.holdsRevised", states.revised),
    states.waiting && t("rows.holdsUnread", states.waiting),
    running.intake && t("rows.holdsReading"),
    rows.failure && t("rows.holdsUnsaved"),
    ...strays(table),
  ].filter(Boolean);
  if (!caveats.length) return save();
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
