// Small helpers for elements. Text always goes in as text, never as markup.

/**
 * The element with this id.
 * @template {Element} [T=HTMLElement]
 * @param {string} id
 * @param {new () => T} [type]
 * @returns {T}
 */
export function byId(id, type) {
  const found = document.getElementById(id);
  if (!(found instanceof (type ?? HTMLElement))) throw new Error(`The page lacks #${id}.`);
  return /** @type {T} */ (/** @type {Element} */ (found));
}

/**
 * A new element.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} [properties]
 * @param {(Node | string)[]} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function el(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

/** The second click of a double click, which may land on whatever the first has moved under the pointer. */
export const isRepeatClick = (/** @type {MouseEvent} */ event) => event.detail > 1;

/**
 * A new button, which a double click presses once.
 * @param {string} text
 * @param {() => unknown} act
 * @param {{ className?: string, label?: string }} [options] `label` is for those who cannot see what is beside it.
 */
export function button(text, act, { className = "small", label } = {}) {
  const created = el("button", { type: "button", className, onclick: (event) => isRepeatClick(event) || act() }, text);
  if (label) created.setAttribute("aria-label", label);
  return created;
}

/**
 * A new SVG element.
 * @param {string} tag
 * @param {Record<string, string | number>} attributes
 * @param {(Node | string)[]} children
 */
export function svg(tag, attributes, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  element.append(...children);
  return element;
}

/**
 * Leaves equal text alone, so that a screen reader does not say it again.
 * @param {Node} node
 * @param {string} text
 */
export function setText(node, text) {
  if (node.textContent !== text) node.textContent = text;
}

/**
 * Makes a button open a hidden file input, and hands over the files that are picked, even the same ones twice.
 * @param {string} buttonId
 * @param {string} inputId
 * @param {(files: File[]) => unknown} use
 */
export function onFiles(buttonId, inputId, use) {
  const input = byId(inputId, HTMLInputElement);
  byId(buttonId).addEventListener("click", () => input.click());
  input.addEventListener("change", () => {
    const files = [...(input.files ?? [])];
    input.value = "";
    if (files.length > 0) use(files);
  });
}

/**
 * Offers data to the user as a file.
 * @param {string} name
 * @param {BlobPart} data
 */
export function download(name, data) {
  const href = URL.createObjectURL(new Blob([data]));
  el("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/**
 * "1 photo", "2 photos".
 * @param {number} count
 * @param {string} one
 */
export const counted = (count, one, many = `${one}s`) => `${count.toLocaleString("en")} ${count === 1 ? one : many}`;

/** Lets the browser paint and take input in the middle of a long job. */
export const breathe = () => new Promise((resolve) => setTimeout(resolve));

/** A source of signals, each of which cancels the one before. */
export function latestOnly() {
  let controller = new AbortController();
  return () => {
    controller.abort();
    controller = new AbortController();
    return controller.signal;
  };
}
