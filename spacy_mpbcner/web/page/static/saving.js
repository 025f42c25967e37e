// Hand the user a file, and tell them what the server noted of it.

import { button, closeDialog, h, showDialog } from "./dom.js";
import { t } from "./language.js";

export async function saveAs(name, response) {
  const href = URL.createObjectURL(await response.blob());
  h("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
  const notes = JSON.parse(response.headers.get("X-Notes")).map((note) => h("p.note", note));
  if (notes.length)
    showDialog(t("downloadNotes"), notes, h(".buttons", button(t("close"), closeDialog)));
}
