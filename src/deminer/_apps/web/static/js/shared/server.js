// Asks the server's private routes. A question outlives the server, and is put again when it is back.

import { write } from "./dom.js";
import { askOnLine, connect } from "./line.js";
import "./messages.js";
import { capital } from "./words.js";

const GONE = "The server is not answering. Nothing is lost: start deminer serve again to go on.";
const LOCKED = "The server has a new token. Nothing is lost: open its new address in another tab.";
const TRY_AGAIN = [401, 429, 503];
const PAUSE = 500;
const MOST_BYTES = 16 << 20;

/** An answer of no, in words for the user. */
export class Refusal extends Error {
  /** @override */
  name = "Refusal";

  /** @param {string} cause */
  constructor(cause) {
    super(`${capital(cause).replace(/\.$/, "")}.`);
  }
}

/** @param {string} route @param {object} question @param {AbortSignal} [signal] */
export async function askForFile(route, question, signal) {
  // Read first, as a file that has gone would pass for a server that has.
  const body = question instanceof Blob ? await bytesOf(question) : JSON.stringify(question);
  for (;;) {
    const answer = await fetch(`/private/${route}`, { method: "POST", body, signal })
      .then(async (response) => ({ status: response.status, bytes: await response.arrayBuffer() }))
      .catch(() => null);
    signal?.throwIfAborted();
    write("gone", answer ? (answer.status === 401 ? LOCKED : "") : GONE);
    if (answer?.status === 200) return answer.bytes;
    if (answer && !TRY_AGAIN.includes(answer.status)) throw refusalIn(answer.bytes);
    await new Promise((resume) => setTimeout(resume, PAUSE));
  }
}

/**
 * @param {string} route @param {object} question @param {AbortSignal} [signal]
 * @returns {Promise<any>}
 */
export async function ask(route, question, signal) {
  signal?.throwIfAborted();
  const said =
    question instanceof Blob ? null : await askOnLine(route, JSON.stringify(question), signal);
  signal?.throwIfAborted();
  const answer = JSON.parse(
    said ?? new TextDecoder().decode(await askForFile(route, question, signal)),
  );
  if (answer.error) throw new Refusal(answer.error);
  connect();
  return answer;
}

/** Questions of which only the latest matters. Dropping one stops the server's work on it. */
export class Latest {
  #controller = new AbortController();

  /** Drops the last question, and gives the signal for the next. */
  next() {
    this.#controller.abort();
    this.#controller = new AbortController();
    return this.#controller.signal;
  }
}

/** @param {Blob} file */
async function bytesOf(file) {
  if (file.size > MOST_BYTES) throw new Refusal("the file is past the limit of 16 MiB");
  return file.arrayBuffer().catch(() => {
    throw new Refusal("that cannot be opened as a file");
  });
}

/** @param {ArrayBuffer} bytes */
function refusalIn(bytes) {
  try {
    return new Refusal(JSON.parse(new TextDecoder().decode(bytes)).error);
  } catch {
    return new Refusal("the server failed: its terminal says why");
  }
}
