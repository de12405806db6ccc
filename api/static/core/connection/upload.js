// `fetch` cannot say how much of a file it has sent.

/**
 * @param {string} url
 * @param {{ method: string, headers: Record<string, string>, body: Blob, signal?: AbortSignal }} request
 * @param {(share: number) => void} progress
 * @returns {Promise<Response>}
 */
export const upload = (url, { method, headers, body, signal }, progress) =>
  new Promise((resolve, reject) => {
    const sending = new XMLHttpRequest();
    sending.open(method, url);
    for (const [name, value] of Object.entries(headers)) sending.setRequestHeader(name, value);
    sending.upload.onprogress = ({ loaded, total }) => progress(total ? loaded / total : 1);
    sending.onloadend = () => {
      const { status, response } = sending;
      const type = { "Content-Type": sending.getResponseHeader("Content-Type") ?? "" };
      return status ? resolve(new Response(response || null, { status, headers: type })) : reject();
    };
    signal?.addEventListener("abort", () => sending.abort());
    sending.send(body);
  });
