// Requests that store nothing. Whatever stores goes through writes.js.
import { token } from "./identity.js";
import { upload } from "./upload.js";

const PATIENCE = 15000;

/** A refusal in words for people: the server's, or the page's own. */
export class Problem extends Error {
  /** @param {Partial<Schemas["ProblemDetails"]> & { detail: string }} details */
  constructor(details) {
    super(details.detail);
    this.details = details;
  }

  /** The request may or may not have arrived, so it is worth sending again. */
  get unanswered() {
    return [502, 503, 504].includes(this.details.status ?? 0);
  }
}

export const unreachable = () => new Problem({ status: 503, code: "offline", detail: "Footfall cannot be reached." });

/** For `catch`: a problem becomes a value, and a fault in the page is still thrown. @param {unknown} error */
export function asProblem(error) {
  if (error instanceof Problem) return error;
  throw error;
}

/** @param {string} path @param {Query} [query] */
export function address(path, query = {}) {
  const given = Object.entries(query).filter(([, value]) => value != null && value !== "");
  const search = new URLSearchParams(
    given.flatMap(([name, value]) => [value].flat().map((one) => [name, String(one)])),
  );
  return `/v1${path}${String(search) && `?${search}`}`;
}

/** @typedef {{ body?: unknown, query?: Query, headers?: Record<string, string>, signal?: AbortSignal, progress?: (share: number) => void }} Sending */

/** A successful response, unread. @param {string} method @param {string} path @param {Sending} sending */
export async function open(method, path, { body, query, headers, signal, progress }) {
  const url = address(path, query);
  const asked = { method, headers: { Authorization: `Bearer ${token()}`, ...headers }, signal };
  const sending =
    body instanceof Blob && progress
      ? upload(url, { ...asked, body }, progress)
      : fetch(url, { ...asked, body: body instanceof Blob ? body : JSON.stringify(body), cache: "no-store" });
  const response = await sending.catch(() => null);
  if (!response) throw unreachable();
  if (response.ok) return response;
  // A proxy's refusal is not JSON.
  const details = await response.json().catch(() => ({}));
  throw new Problem({ detail: `The server answered ${response.status}.`, ...details, status: response.status });
}

/** @param {string} method @param {string} path @param {Sending} [sending] @returns {Promise<any>} */
export async function request(method, path, sending = {}) {
  const response = await open(method, path, { signal: AbortSignal.timeout(PATIENCE), ...sending });
  return response.status === 204 ? {} : response.json().catch(() => Promise.reject(unreachable()));
}

/** @param {string} path @param {Query} [query] */
export const get = (path, query) => request("GET", path, { query });

/** A POST that only asks, such as a preview. @param {string} path @param {unknown} body @param {Query} [query] */
export const ask = (path, body, query) => request("POST", path, { body, query });

/** A link cannot carry a token, so the server gives a short-lived address. @param {string} path @param {Query} [query] */
export async function download(path, query) {
  const { url } = await ask("/downloads", { path: address(path, query) });
  Object.assign(document.createElement("a"), { href: url, download: "" }).click();
}
