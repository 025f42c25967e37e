// Where a passage comes from, and its state.

import { h } from "./dom.js";
import { language, t } from "./language.js";

export const sourceOf = (passage) => [
  h("span.name", { title: passage.document }, passage.document),
  h("span.place", passage.place[language()]),
  passage.is_revised && h("span.badge.skipped", t("shelf.revised")),
  passage.is_example && h("span.badge.skipped", t("shelf.examples")),
  h(`span.badge.${passage.state}`, t(`state.${passage.state}`)),
];
