// What the server last said, and the views that follow it.

import { language, t } from "./language.js";

export const store = { overview: null, view: "desk", offline: null };
const watchers = [];

/** Render again only when what `select` gives has changed, so that a poll disturbs nothing. */
export function watch(select, render) {
  watchers.push({ select, render });
}

export function changed() {
  for (const watcher of store.overview ? watchers : []) {
    const seen = JSON.stringify([language(), watcher.select(store.overview)]);
    if (seen !== watcher.seen) {
      watcher.seen = seen;
      watcher.render(store.overview);
    }
  }
}

/** Its section comes into sight first, so that it can be measured as it is drawn. */
export function show(view) {
  for (const section of document.querySelectorAll("main > section")) {
    section.toggleAttribute("hidden", section.id !== view);
  }
  store.view = view;
  changed();
}

export const typeOf = (id) => store.overview.types.find((type) => type.id === id);
export const colourOf = (id) => ({ "--colour": `var(--type-${(id - 1) % 10})` });

export async function request(method, path, body) {
  const headers = { "Content-Type": "application/json", "Accept-Language": language() };
  if (store.overview) headers["X-Project"] = store.overview.project;
  let response;
  try {
    const content = body instanceof Blob ? body : JSON.stringify(body);
    response = await fetch(`api/${path}`, { method, headers, body: content });
  } catch {
    throw Object.assign(new Error(t("error.offline")), { code: "offline" });
  }
  if (response.ok) return response;
  const { code, detail } = await response.json().catch(() => ({ detail: response.statusText }));
  throw Object.assign(new Error(detail), { code });
}

export const api = async (...given) => (await request(...given)).json();

let latest = 0;
export async function refresh() {
  const own = ++latest;
  try {
    const overview = await api("GET", "overview");
    if (own === latest || !store.overview) Object.assign(store, { overview, offline: null });
  } catch (error) {
    if (error.code === "none_open" && !store.overview) location.replace("projects.html");
    else store.offline = error.message;
  }
  changed();
}

export async function act(...given) {
  try {
    return await api(...given);
  } finally {
    await refresh();
  }
}
