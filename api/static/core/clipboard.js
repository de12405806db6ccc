// Copying text. `navigator.clipboard` would be simpler, but a page served by --lan does not have it.
import { Problem } from "./connection/server.js";

/** It must be called from a tap. @param {string} text */
export function copy(text) {
  const fill = (/** @type {ClipboardEvent} */ event) => {
    event.clipboardData?.setData("text/plain", text);
    event.preventDefault();
  };
  // Before 18.4, Safari copies only while something is selected. Nothing behind an open sheet can be.
  const front = [...document.querySelectorAll("dialog[open]")].at(-1) ?? document.body;
  getSelection()?.selectAllChildren(front);
  document.addEventListener("copy", fill);
  const copied = document.execCommand("copy");
  document.removeEventListener("copy", fill);
  getSelection()?.removeAllRanges();
  if (!copied) throw new Problem({ detail: "This browser would not copy." });
}
