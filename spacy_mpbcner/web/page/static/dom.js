// Elements are built from strings as text, and never from markup.

export const $ = (selector) => document.querySelector(selector);

/** `h("button.primary", { onclick }, "Go")`. Children that are false or missing are left out. */
export function h(name, ...children) {
  const [tag, ...classes] = name.split(".");
  const element = document.createElement(tag || "div");
  if (classes.length) element.className = classes.join(" ");
  if (children[0]?.constructor === Object) {
    for (const [key, value] of Object.entries(children.shift())) {
      if (key.startsWith("--")) element.style.setProperty(key, value);
      else if (key.includes("-")) element.setAttribute(key, value);
      else element[key] = value;
    }
  }
  return children.length ? fill(element, children) : element;
}

export function fill(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter((one) => one || one === 0));
  return element;
}

/** @param {{ kind?: string, key?: string, [property: string]: unknown }} [properties] */
export function button(label, onclick, properties = {}) {
  const { kind, key, ...more } = properties;
  const name = kind ? `button.${kind}` : "button";
  return h(
    name,
    { type: "button", onclick, ...more },
    label,
    key && h("kbd", { ariaHidden: "true" }, key),
  );
}

/** The second click of a double click would land on what the first one brought, unread. */
export const once = (action) => (event) => event.detail < 2 && action();

export function form(onsubmit, ...children) {
  const handlers = {
    onsubmit(event) {
      event.preventDefault();
      onsubmit(event.target.elements);
    },
    // Safari submits on the Enter that only ends an input method's word.
    onkeydown(event) {
      if (event.key === "Enter" && event.keyCode === 229) event.preventDefault();
    },
  };
  return h("form", { autocomplete: "off", ...handlers }, children);
}

export const field = (label, control) => h("label.field", h("span", label), control);

export const choice = (properties, options) =>
  h(
    "select",
    properties,
    options.map(([value, label]) => h("option", { value }, label)),
  );

export function showDialog(title, ...children) {
  const dialog = fill($("dialog"), h("h2", title), children);
  dialog.ariaLabel = title;
  if (!dialog.open) dialog.showModal();
}

export const closeDialog = () => $("dialog").close();

let toastTimer;
export function toast(message) {
  fill($("#toast"), h("p", message));
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => fill($("#toast")), 3000 + 60 * message.length);
}
