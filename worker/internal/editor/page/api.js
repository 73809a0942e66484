// Calls the worker's HTTP API, with a token where the worker asks for one.

import { byId } from "./dom.js";

/** Fetches a path, or posts JSON to it. While the worker refuses the token, it asks the writer for another. */
export async function call(path, body) {
  for (;;) {
    const token = sessionStorage.getItem("readlevel-token");
    const headers = { ...(body && { "Content-Type": "application/json" }), ...(token && { Authorization: `Bearer ${token}` }) };
    const response = await fetch(path, { method: body ? "POST" : "GET", headers, body });
    if (response.status !== 401 && response.status !== 403) return response;
    const { error } = await response.json();
    sessionStorage.setItem("readlevel-token", await askForToken(error.message));
  }
}

function askForToken(why) {
  byId("why-token").textContent = why.replace(/^./, (first) => first.toUpperCase());
  byId("token").value = "";
  byId("sign-in").showModal();
  return new Promise((resolve) => {
    // A header cannot hold other characters than these, and no token has any.
    byId("sign-in").onclose = () => resolve(byId("token").value.replace(/[^!-~]/g, ""));
  });
}
