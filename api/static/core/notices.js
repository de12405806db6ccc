// The latest thing that the page has to say. parts/toast.js shows it.
import { redraw } from "./draw.js";

/** @typedef {import("./connection/server.js").Problem} Problem */
/** A `result` is also in the log, so it is drawn only where the log may be out of view.
 * @typedef {{ text: string, kind: "news" | "result" | "problem", problem?: Problem }} Notice */

const SHOWN_FOR = { result: 4000, news: 7000, problem: 10000 };

/** @type {Notice | null} */
let notice = null;
let timer = 0;

/** @returns {Notice | null} */
export function latestNotice() {
  if (!notice?.problem) return notice;
  const problem = notice.problem.asItStands();
  return problem && { text: problem.message, kind: "problem" };
}

/** @param {string} text @param {Notice["kind"]} kind @param {Problem} [problem] The one that the text is from. */
export function tell(text, kind = "news", problem) {
  if (kind === "result" && notice?.kind === "news") return;
  notice = { text, kind, problem };
  clearTimeout(timer);
  timer = window.setTimeout(forgetNotice, SHOWN_FOR[kind]);
  redraw();
}

export function forgetNotice() {
  notice = null;
  redraw();
}
