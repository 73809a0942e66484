// Calls the worker's HTTP API, with a token where the worker asks for one.

import { byId, say } from "./dom.js";
import { t } from "./locale.js";
import { read, write } from "./storage.js";

const maxDraftBytes = 1 << 20;

let token = read("readlevel-token", "sessionStorage");
let asking = null;

/** A call that failed. Its code is the worker's, or "timeout" or "unreachable". */
export class CallError extends Error {
  constructor({ code, message = code }, isTransient = false) {
    super(message);
    Object.assign(this, { code, isTransient });
  }
}

/**
 * Fetches a path, or posts a body to it, and returns the answer as a blob. While the worker refuses the
 * token, it asks the writer for another; timeoutMs does not count that time.
 */
export async function call(path, body, timeoutMs = 300_000) {
  for (;;) {
    const { response, blob } = await exchange(path, body, timeoutMs);
    if (response.ok) return blob;
    const { error } = blob.type === "application/json" ? await parse(blob) : {};
    if (!error) throw response.status === 413 ? new CallError({ code: "too_large" }) : new CallError({ code: "unreachable" }, true); // A proxy answered.
    if (error.code !== "unauthorized") throw new CallError(error, response.status >= 500 || response.status === 408);
    if (!(await (asking ??= askForToken()))) throw new CallError(error);
  }
}

export const parse = async (blob) => JSON.parse(await blob.text());

/** Posts a story as a document with the given fields. One that the worker finds markup in is sent again as Markdown, which may hold HTML. */
export function postStory(path, story, fields, timeoutMs) {
  const knownWords = story.known.toWellFormed().split(/[\n,;،؛]/).map((word) => word.trim()).filter(Boolean);
  const doc = { text: story.text.toWellFormed(), language: story.choice || null, known_words: knownWords, offsets: "utf16", ...fields };
  const post = async (format) => {
    const body = new Blob([JSON.stringify({ ...doc, format })], { type: "application/json" });
    // The worker would break off the upload, which a browser cannot tell from a lost connection.
    if (path === "v1/draft" && body.size > maxDraftBytes) throw new CallError({ code: "too_large" });
    return call(path, body, timeoutMs);
  };
  return post("text").catch((error) => (error.code === "invalid_value" ? post("markdown") : Promise.reject(error)));
}

async function exchange(path, body, timeoutMs) {
  const headers = token ? { Authorization: `Bearer ${token}` } : {};
  const signal = AbortSignal.timeout(timeoutMs);
  try {
    const response = await fetch(path, { method: body ? "POST" : "GET", headers, body, signal });
    return { response, blob: await response.blob() };
  } catch {
    throw new CallError({ code: signal.aborted ? "timeout" : "unreachable" }, true);
  }
}

/** Asks for a token, and reports whether the writer gave one. Without one, the story can still be read and saved. */
async function askForToken() {
  say("why-token", t(token ? "wrongToken" : "error.unauthorized"));
  byId("token").value = byId("sign-in").returnValue = "";
  byId("sign-in").showModal();
  await new Promise((resolve) => (byId("sign-in").onclose = resolve));
  asking = null;
  if (!byId("sign-in").returnValue) return false;
  token = byId("token").value.replace(/[^!-~]/g, ""); // A header cannot hold other characters, and no token has any.
  write("readlevel-token", token, "sessionStorage");
  return true;
}
