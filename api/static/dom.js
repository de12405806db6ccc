// Elements are built from nodes and strings only, so users' text is always text.

export function h(tag, ...rest) {
  const [name, ...classes] = tag.split(".");
  const element = document.createElement(name || "div");
  if (classes.length) element.className = classes.join(" ");
  const attributes = rest[0]?.constructor === Object ? rest.shift() : {};
  for (const [key, value] of Object.entries(attributes)) {
    if (key.startsWith("on")) element.addEventListener(key.slice(2), value);
    else if (key === "class") element.classList.add(...value.filter(Boolean));
    else if (key === "value") element.value = value ?? "";
    else if (key.startsWith("aria-") && value != null) element.setAttribute(key, value);
    else if (value != null && value !== false) element.setAttribute(key, value === true ? "" : value);
  }
  element.append(...nodes(rest));
  return element;
}

const nodes = (children) => children.flat(Infinity).filter((child) => child != null && child !== false && child !== "");

// Replaces an element's content, and keeps the keyboard's focus on the control with the same `data-key`.
export function fill(element, ...children) {
  const key = element.contains(document.activeElement) && document.activeElement.dataset.key;
  element.replaceChildren(...nodes(children));
  if (key) element.querySelector(`[data-key="${CSS.escape(key)}"]`)?.focus({ preventScroll: true });
  return element;
}

export function button(label, action, kind = "", attributes = {}) {
  const onclick = () => attempt(action);
  return h(`button${kind}`, { type: "button", "data-key": attributes["aria-label"] ?? label, onclick, ...attributes }, label);
}

export async function attempt(action) {
  try {
    await action();
  } catch (error) {
    toast(error.message);
    if (!error.code) throw error;
  }
}

let toastTimer;
function toast(message) {
  const box = fill(document.getElementById("toast"), prose(message));
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => fill(box), 7000);
}

// The API writes field and command names in backticks.
export const prose = (text) => h("span", text.split("`").map((part, n) => (n % 2 ? h("b", part.replaceAll("_", " ")) : part)));

// A modal form. It closes once `submit` succeeds, and shows the error if it does not.
export function dialog({ title, body, verb, submit, extra, danger }) {
  const problem = h("p.problem", { role: "alert" });
  const go = verb && h(`button.primary${danger ? ".danger" : ""}`, { type: "submit" }, verb);
  const show = (error) => fill(problem, error && prose(error.message));
  async function run(action) {
    if (form.dataset.sending) return;
    form.dataset.sending = "yes";
    try {
      await action();
      box.close();
    } catch (error) {
      show(error);
      if (!error.code) throw error;
    } finally {
      delete form.dataset.sending;
    }
  }
  const onsubmit = (event) => {
    event.preventDefault();
    run(submit);
  };
  const others = Object.entries(extra ?? {}).map(([label, action]) => button(label, () => run(action)));
  const buttons = h(".row", button(verb ? "Cancel" : "Close", () => box.close(), ".quiet"), h(".grow"), others, go);
  const form = h("form", { onsubmit }, h("h2", title), h(".dialog-body", body), h("footer", problem, buttons));
  const box = h("dialog", { "aria-label": title, onclose: () => box.remove() }, form);
  document.body.append(box);
  box.showModal();
  // Without something that must be typed, Enter confirms, and a phone's keyboard stays away.
  ([...box.querySelectorAll("[required]")].find((input) => !input.value && input.offsetParent) ?? go)?.focus();
  return { show, go, box };
}

export const confirm = (title, text, verb, submit) => dialog({ title, body: h("p", text), verb, submit, danger: true });

export function fileButton(label, accept, use) {
  const input = h("input.hidden-control", { type: "file", accept, onchange: () => attempt(send) });
  async function send() {
    const [file] = input.files;
    try {
      if (file) await use(file);
    } finally {
      input.value = "";
    }
  }
  return h("label.button", input, label);
}

export function dataTable(columns, rows) {
  const kind = (n) => (rows.some((row) => typeof row[n] === "number") ? ".number" : "");
  const head = h("tr", columns.map((column, n) => h(`th${kind(n)}`, { scope: "col" }, column)));
  const body = rows.map((row) => h("tr", row.map((cell, n) => h(`td${kind(n)}`, cell ?? "–"))));
  return h(".scroll", { tabindex: 0 }, h("table", h("thead", head), h("tbody", body)));
}

export const words = (name) => name.replaceAll("_", " ").replace(/^./, (letter) => letter.toUpperCase());
export const signed = (number) => (number < 0 ? `−${-number}` : `+${number}`);
export const counted = (number, one, many = `${one}s`) => `${number} ${number === 1 ? one : many}`;
export const when = (at) => new Date(at).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
