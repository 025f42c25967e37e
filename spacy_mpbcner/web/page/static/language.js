import { WORDS } from "./words.js";

let current = localStorage.language ?? (navigator.language.startsWith("zh") ? "zh" : "en");

export const language = () => current;

export const locale = () => (current === "zh" ? "zh-CN" : "en");

export function switchLanguage() {
  localStorage.language = current = current === "zh" ? "en" : "zh";
}

/** `{0}` stands for the first value, and `{0|one|many}` for the word that agrees with it. */
export function t(key, ...values) {
  return WORDS[key]?.[current === "zh" ? 0 : 1].replace(
    /\{(\d)(?:\|(.*?)\|(.*?))?\}/g,
    (_, at, one, many) =>
      many ? (values[at] === 1 ? one : many) : values[at].toLocaleString("en"),
  );
}
