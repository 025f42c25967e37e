// What the model is doing, and how good it is.

import { $, button, fill, h, toast } from "./dom.js";
import { t } from "./language.js";
import { showShelf } from "./shelf.js";
import { act, watch } from "./store.js";

export const order = (finishing) =>
  act("POST", "learner", { finishing }).catch((error) => toast(error.message));

export function activity({ model, running }) {
  const name = running.learner ? (model.activity ?? "starting") : "stopped";
  if (name === "stopped") return h("p.activity", t("doing.stopped"));
  if (name === "idle") {
    const words = model.trained_on ? "learned" : model.can_guess ? "fromNames" : "noModel";
    return h("p.activity", t(words, model.trained_on));
  }
  const share = model.progress ?? null;
  return [
    h(
      "p.activity",
      h("span", t(`doing.${name}`)),
      share !== null && h("span", `${Math.round(100 * share)}%`),
    ),
    h("progress", { ariaLabel: t(`doing.${name}`), ...(share !== null && { value: share }) }),
  ];
}

export const explained = (summary, cause) =>
  h("details", h("summary", summary), h("p", { lang: "en" }, cause));

export const trouble = ({ model, running }) =>
  (model.problem || !running.learner) &&
  h(
    ".note.problem",
    running.learner ? explained(t("modelFailed"), model.problem) : h("p", t("modelStopped")),
    button(t("retry"), () => order(null)),
  );

function scoreOf({ f1, interval, passages }) {
  const [value, low, high] = [f1, ...interval].map((share) => Math.round(100 * share));
  return h(
    ".score",
    { title: t("scoreHint"), "--value": value, "--low": low, "--high": high },
    h("p", h("b", value), h("span", t("likely", low, high))),
    h(".range", h("i"), h("b")),
    h("p.hint", t("scoredOn", passages)),
  );
}

const doing = h(""),
  problems = h(""),
  quality = h("");

watch(
  () => null,
  () => fill($("#model"), h("h2", t("model")), doing, problems, quality),
);
watch(
  ({ model, running }) => [model, running],
  (overview) => fill(doing, activity(overview)),
);
watch(
  ({ model, running }) => [model.problem, model.no_names, running.learner],
  (overview) => {
    const { no_names: cause } = overview.model;
    fill(problems, trouble(overview) || (cause && h(".note", explained(t("noNames"), cause))));
  },
);
watch(
  ({ score, counts }) => [score, counts.disputed, counts.unchecked, counts.revised],
  ({ score, counts }) =>
    fill(
      quality,
      score ? scoreOf(score) : h("p.hint", t("noScore")),
      ["revised", "disputed", "unchecked"].map(
        (shelf) =>
          counts[shelf] > 0 &&
          button(t(`see.${shelf}`, counts[shelf]), () => showShelf(shelf), { kind: "link" }),
      ),
    ),
);
