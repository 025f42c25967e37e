// Bring in labels that were made elsewhere.

import { button, choice, closeDialog, field, fill, form, h, showDialog } from "./dom.js";
import { t } from "./language.js";
import { act, store } from "./store.js";

export const MOST_BYTES = 50e6;

export const encoded = (file) =>
  new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve([file.name, String(reader.result).split(",")[1] ?? ""]);
    reader.onerror = () => reject(reader.error);
    reader.readAsDataURL(file);
  });

export function showImport() {
  const status = h("", { role: "alert" }),
    go = h("button.primary", t("import"));
  async function submit({ files, format, encoding }) {
    go.disabled = true;
    fill(status, h("p.legend", h("i.spinner"), t("importing")));
    try {
      const chosen = [...files.files];
      if (chosen.reduce((sum, file) => sum + file.size, 0) > MOST_BYTES)
        throw new Error(t("tooLarge"));
      const { added, kept, notes } = await act("POST", "import", {
        files: Object.fromEntries(await Promise.all(chosen.map(encoded))),
        format: format.value || null,
        encoding: encoding.value || null,
      });
      showDialog(
        t("importLabels"),
        h("p", t("imported", added)),
        kept > 0 && h("p.note", t("keptYours", kept)),
        notes.map((note) => h("p.note", note)),
        h(".buttons", button(t("close"), closeDialog, { kind: "primary" })),
      );
    } catch (error) {
      go.disabled = false;
      fill(status, h("p.note.problem", t("notImported", error.message)));
    }
  }
  const formats = [["", t("automatic")], ...store.overview.formats.map((name) => [name, name])];
  const encodings = [
    ["", t("automatic")],
    ["utf-8", "UTF-8"],
    ["gb18030", "GB18030 / GBK"],
    ["big5", "Big5"],
    ["utf-16", "UTF-16"],
  ];
  showDialog(
    t("importLabels"),
    form(
      submit,
      h("p.hint", t("importHint")),
      field(
        t("files"),
        h("input", { type: "file", name: "files", multiple: true, required: true }),
      ),
      h(
        ".pair",
        field(t("format"), choice({ name: "format" }, formats)),
        field(t("encoding"), choice({ name: "encoding" }, encodings)),
      ),
      status,
      h(".buttons", button(t("cancel"), closeDialog), go),
    ),
  );
}
