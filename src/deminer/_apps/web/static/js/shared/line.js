// A WebSocket for one question at a time. It answers most of a frame sooner than a request does.

/** @type {WebSocket | null} */
let socket = null;
let isBusy = false;

/** Gets the line ready for the next question, if it is not. */
export function connect() {
  if (socket && socket.readyState <= WebSocket.OPEN) return;
  socket = new WebSocket(`${location.origin.replace("http", "ws")}/private/line`);
}

/**
 * The answer's text, or null if the line is busy, down or cut off. To drop the question hangs up.
 * @param {string} route @param {string} body @param {AbortSignal} [signal]
 * @returns {Promise<string | null>}
 */
export async function askOnLine(route, body, signal) {
  const line = socket;
  if (isBusy || line?.readyState !== WebSocket.OPEN) return null;
  const done = new AbortController();
  isBusy = true;
  const answer = await new Promise((resolve) => {
    const hangUp = () => {
      line.close();
      resolve(null);
    };
    line.addEventListener("message", ({ data }) => resolve(data), { signal: done.signal });
    line.addEventListener("close", hangUp, { signal: done.signal });
    signal?.addEventListener("abort", hangUp, { signal: done.signal });
    line.send(`${route} ${body}`);
  });
  done.abort();
  isBusy = false;
  return answer;
}

// An open socket would keep the page out of the cache that makes Back instant.
addEventListener("pagehide", () => socket?.close());
