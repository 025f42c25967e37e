// A list that the server searches, and gives a page at a time.

import { button, h, toast } from "./dom.js";
import { t } from "./language.js";
import { api, changed } from "./store.js";

/** `load` hands `draw` the answer to the latest `query`, and the buttons to its other pages. */
export function pagedList(path, first, draw, complain = toast) {
  const query = { ...first, skip: 0 };
  let latest = 0;
  function ask(changes) {
    Object.assign(query, { skip: 0 }, changes);
    changed();
  }
  async function load() {
    const own = ++latest,
      { skip } = query;
    const found = await api("GET", `${path}?${new URLSearchParams(query)}`).catch((error) => {
      complain(error.message);
    });
    if (!found || own !== latest) return;
    const { total, page } = found;
    if (skip && skip >= total) return ask({});
    const pager = h(
      ".buttons.pager",
      h("span.hint", t("range", skip + 1, Math.min(skip + page, total), total)),
      total > page && [
        button(t("previousPage"), () => ask({ skip: skip - page }), { disabled: !skip }),
        button(t("nextPage"), () => ask({ skip: skip + page }), { disabled: skip + page >= total }),
      ],
    );
    draw(found, pager);
  }
  return { query, ask, load };
}

export const searchBox = (label, { query, ask }) =>
  h("input", {
    type: "search",
    value: query.words,
    placeholder: label,
    ariaLabel: label,
    maxLength: 200,
    oninput: ({ target }) => ask({ words: target.value }),
  });
