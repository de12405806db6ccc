export const asPlayer = location.pathname === "/play";

export function url(path, query = {}) {
  const given = Object.entries({ ...query, as: asPlayer ? "player" : null }).filter(([, value]) => value != null && value !== "");
  return `/v1${path}${given.length ? `?${new URLSearchParams(given)}` : ""}`;
}

const problem = (code, detail, rest) => Object.assign(new Error(detail), rest, { code });
export const mistake = (detail) => problem("mistake", detail);

export async function call(method, path, body, { query, headers } = {}) {
  const init = { method, headers, body: body instanceof Blob ? body : JSON.stringify(body) };
  const response = await fetch(url(path, query), init).catch(() => null);
  const answer = response?.status === 204 ? {} : await response?.json().catch(() => null);
  if (!answer) throw problem("offline", "The server cannot be reached.", { status: 503 });
  if (!response.ok) throw problem(answer.code, answer.detail, answer);
  return answer;
}

export const get = (path, query) => call("GET", path, undefined, { query });

const pause = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));
const DOUBLE_TAP = 350;
let writing = Promise.resolve();

// A write to an encounter. It is retried under one key, and the page takes no taps until a double tap has passed.
export async function write(method, path, body, headers = {}) {
  const key = crypto.getRandomValues(new Uint32Array(4)).join("-");
  const send = async () => {
    for (let tries = 1; ; tries++) {
      try {
        return await call(method, path, body, { headers: { ...headers, "Idempotency-Key": key } });
      } catch (error) {
        if (error.status !== 503 || tries === 6) throw error;
        await pause(1000);
      }
    }
  };
  const sent = send();
  const mine = (writing = Promise.allSettled([sent, pause(DOUBLE_TAP)]));
  document.body.classList.add("busy");
  mine.then(() => mine === writing && document.body.classList.remove("busy"));
  return sent;
}

export const busy = () => document.body.classList.contains("busy");
