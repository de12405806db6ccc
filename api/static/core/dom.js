// Views describe the page with `h`, and `patch` changes only what differs from the last description.
// Everything is built from elements and text nodes, so users' text is always text.

const TEXT = "#text";
const SVG = "http://www.w3.org/2000/svg";
const NOT_ATTRIBUTES = new Set(["key", "created", "value", "checked", "style", "open"]);

export class Part {
  /** @type {Element | Text | undefined} */
  node;

  /** @param {string} selector @param {Attributes} attributes @param {Part[]} children */
  constructor(selector, attributes, children, text = "") {
    this.selector = selector;
    this.attributes = attributes;
    this.children = children;
    this.text = text;
  }

  /** Siblings of one identity are matched in order, so only lists whose items come and go need a `key`. */
  get identity() {
    return `${this.selector}|${this.attributes.key ?? ""}`;
  }
}

/**
 * Describes an element, such as `h("li.entry", { key: id, class: [undone && "undone"], onclick }, "text")`.
 * `style` is an object, `created` is called once with the new element, and children that are false or null are left out.
 * @param {string} selector
 * @param {...(Attributes | Child)} rest
 */
export function h(selector, ...rest) {
  const attributes = /** @type {Attributes} */ (rest[0]?.constructor === Object ? rest.shift() : {});
  const classes = [...selector.split(".").slice(1), ...(attributes.class ?? [])].filter(Boolean).join(" ");
  return new Part(selector, { ...attributes, class: classes || null }, partsOf(/** @type {Child} */ (rest)));
}

/** @param {Child} child @returns {Part[]} */
export function partsOf(child) {
  if (Array.isArray(child)) return child.flatMap(partsOf);
  if (child instanceof Part) return [child];
  return child == null || typeof child === "boolean" || child === "" ? [] : [new Part(TEXT, {}, [], String(child))];
}

/** @type {WeakMap<EventTarget, Attributes>} */
const latestAttributes = new WeakMap();

/** @param {Event} event @returns {unknown} What the element's current handler returns. */
export const callHandler = (event) =>
  event.currentTarget && latestAttributes.get(event.currentTarget)?.[`on${event.type}`]?.(event);

/**
 * @typedef {object} Pass
 * @property {(event: Event) => void} listener Listens for every `on…` attribute.
 * @property {EventTarget | null} typingIn The box whose own typing caused this pass.
 * @property {(() => void)[]} afterwards Filled with the `created` calls.
 */

/** @param {Element} parent @param {Part[]} before @param {Part[]} after @param {Pass} pass */
export function patch(parent, before, after, pass) {
  /** @type {Map<string, Part[]>} */
  const unmatched = new Map();
  for (const part of before) {
    const alike = unmatched.get(part.identity);
    if (alike) alike.push(part);
    else unmatched.set(part.identity, [part]);
  }
  const earlier = after.map((part) => unmatched.get(part.identity)?.shift());
  for (const part of [...unmatched.values()].flat()) part.node?.remove();

  let next = parent.firstChild;
  for (const [n, part] of after.entries()) {
    const node = earlier[n]?.node ?? create(part, parent, pass);
    part.node = node;
    if (node === next) next = node.nextSibling;
    else place(parent, node, next);
    if (node instanceof Element) update(node, earlier[n], part, pass);
    else if (node.data !== part.text) node.data = part.text;
  }
}

/** @param {Part} part @param {Element} parent @param {Pass} pass */
function create({ selector, attributes }, parent, pass) {
  if (selector === TEXT) return document.createTextNode("");
  const tag = selector.split(".")[0] || "div";
  const drawn = tag === "svg" || (parent.namespaceURI === SVG && parent.localName !== "foreignObject");
  const element = drawn ? document.createElementNS(SVG, tag) : document.createElement(tag);
  if (attributes.created) pass.afterwards.push(() => attributes.created(element));
  return element;
}

/** A browser forgets how far an element was scrolled when it is moved.
 * @param {Element} parent @param {Element | Text} node @param {Node | null} next */
function place(parent, node, next) {
  const inside = node.isConnected && node instanceof Element ? [node, ...node.querySelectorAll("*")] : [];
  const scrolled = inside
    .filter((element) => element.scrollLeft || element.scrollTop)
    .map((element) => ({ element, left: element.scrollLeft, top: element.scrollTop }));
  parent.insertBefore(node, next);
  for (const { element, left, top } of scrolled) element.scrollTo(left, top);
}

/** @param {Element} element @param {Part | undefined} earlier @param {Part} part @param {Pass} pass */
function update(element, earlier, part, pass) {
  const [was, now] = [earlier?.attributes ?? {}, part.attributes];
  latestAttributes.set(element, now);
  for (const name of Object.keys({ ...was, ...now })) {
    const value = now[name];
    if (NOT_ATTRIBUTES.has(name) || value === was[name]) continue;
    if (name.startsWith("on")) element.addEventListener(name.slice(2), pass.listener);
    else if (value == null || (value === false && !name.startsWith("aria-"))) element.removeAttribute(name);
    else element.setAttribute(name, value === true && !name.startsWith("aria-") ? "" : value);
  }
  // The Content-Security-Policy allows styles only through the object model.
  for (const name of Object.keys({ ...was.style, ...now.style })) {
    /** @type {HTMLElement} */ (element).style.setProperty(name, now.style?.[name] ?? "");
  }
  // A view can unfold something, but only the reader folds it again.
  if (now.open && !was.open) element.setAttribute("open", "");
  patch(element, earlier?.children ?? [], part.children, pass);
  updateControl(/** @type {HTMLInputElement} */ (element), was, now, pass);
}

/** @param {HTMLInputElement} control @param {Attributes} was @param {Attributes} now @param {Pass} pass */
function updateControl(control, was, now, pass) {
  if ("checked" in now) control.checked = Boolean(now.checked);
  if (!("value" in now) || control === pass.typingIn) return;
  const value = String(now.value ?? "");
  const halfTyped = control === document.activeElement && now.value === was.value;
  if (!halfTyped && control.value !== value) control.value = value;
}
