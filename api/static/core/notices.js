// The latest thing that the page has to say. parts/toast.js shows it.
import { redraw } from "./draw.js";

/** A `result` is also in the log, so it is drawn only where the log may be out of view.
 * @typedef {{ text: string, kind: "news" | "result" | "problem" }} Notice */

const SHOWN_FOR = { result: 4000, news: 7000, problem: 10000 };

/** @type {Notice | null} */
let notice = null;
let timer = 0;

export const latestNotice = () => notice;

/** @param {string} text @param {Notice["kind"]} kind */
export function tell(text, kind = "news") {
  if (kind === "result" && notice?.kind === "news") return;
  notice = { text, kind };
  clearTimeout(timer);
  timer = window.setTimeout(forgetNotice, SHOWN_FOR[kind]);
  redraw();
}

export function forgetNotice() {
  notice = null;
  redraw();
}
