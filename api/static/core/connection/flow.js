// Finds out whether a stream flows, or whether a proxy on the way holds each answer until it ends.
import { asProblem, open } from "./server.js";

/** A stream that flows has said something within this many milliseconds. */
export const FIRST_WORD = 2500;
const RETEST = 60000;

let flowing = false;
let nextTest = 0;

export const streamsFlow = () => flowing;

/** A proxy's own page is no stream. @param {Response} response */
export const isStream = (response) => Boolean(response.headers.get("Content-Type")?.startsWith("text/event-stream"));

/** A stream has begun with silence, as after a move to another network. */
export function doubtFlow() {
  flowing = false;
  nextTest = 0;
}

/** Opens a trial stream, which speaks at once and ends ten seconds later. Nothing waits for the result.
 * @param {string} path Any stream that this viewer may read. */
export async function testFlow(path) {
  if (flowing || Date.now() < nextTest) return;
  nextTest = Date.now() + RETEST;
  const trial = new AbortController();
  const timer = setTimeout(() => trial.abort(), FIRST_WORD);
  const query = { last: 0, until: "ping", compact: true };
  const response = await open("GET", path, { query, signal: trial.signal }).catch(asProblem);
  const reader = response instanceof Response && isStream(response) ? response.body?.getReader() : undefined;
  flowing = Boolean((await reader?.read().catch(() => null))?.value);
  if (!trial.signal.aborted) nextTest = 0; // Only silence shows that answers are held. An error shows nothing.
  clearTimeout(timer);
  trial.abort();
}
