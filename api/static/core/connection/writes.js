// The one way to store anything. A tab has one write under way at a time, which outlives a reload.
import { redraw } from "../draw.js";
import { token } from "../identity.js";
import { tell } from "../notices.js";
import { randomHex } from "../wording.js";
import { Intent } from "./intent.js";
import { Problem, request } from "./server.js";

const DOUBLE_TAP = 500;

/** @type {Intent | null} */
let current = null;
let secondTap = 0;
/** @type {WeakSet<Intent>} */
const stored = new WeakSet();

export const underWay = () => current;

/** Whether a tap now would be the second half of a double tap. */
export const justWrote = () => secondTap !== 0;

/** @param {import("./intent.js").Wish} wish @returns {Promise<any>} The answer. A refusal is thrown. */
export async function write(wish) {
  if (current) throw inTheWay(current);
  clearTimeout(secondTap);
  secondTap = window.setTimeout(() => {
    secondTap = 0;
    redraw();
  }, DOUBLE_TAP);
  return carryOut(new Intent(wish, randomHex(16)));
}

/** Why another write was not sent. @param {Intent} intent The one under way. */
function inTheWay(intent) {
  const { label } = intent.wish;
  const problem = new Problem({ detail: `Still sending “${label}”. One thing at a time.` });
  const afterwards = new Problem({ detail: `The earlier “${label}” went through. This one was not sent.` });
  const neither = new Problem({ detail: `This was not sent, as “${label}” was still on its way.` });
  problem.asItStands = () => (current === intent ? problem : stored.has(intent) ? afterwards : neither);
  return problem;
}

/** Takes up a write whose fate was unknown when the page was last closed. */
export async function resumeWrite() {
  const kept = JSON.parse(sessionStorage.getItem("intent") ?? "null");
  if (current || kept?.token !== token()) return;
  const intent = new Intent(kept.wish, kept.key, kept.since);
  intent.status = "retrying";
  await carryOut(intent);
}

/** @param {{ status: string }} [proposal] A write that was played at once has none. */
function fateOf(proposal) {
  if (!proposal) return "went through";
  return proposal.status === "waiting" ? "was sent, and is waiting" : "was sent";
}

/** @param {Intent} intent */
async function carryOut(intent) {
  const { wish, key, since } = intent;
  current = intent;
  if (!(wish.body instanceof Blob))
    sessionStorage.setItem("intent", JSON.stringify({ wish, key, since, token: token() }));
  redraw();
  try {
    const answer = await intent.send(request, redraw);
    stored.add(intent);
    if (intent.status !== "sending") tell(`“${wish.label}” ${fateOf(answer?.proposal)}.`);
    return answer;
  } finally {
    current = null;
    sessionStorage.removeItem("intent");
    redraw();
  }
}
