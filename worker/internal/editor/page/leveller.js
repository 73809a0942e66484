// Sends the draft at each pause in typing, one request at a time. The body's data-state says how things stand:
// "waiting" for an answer, "stale" if that is late or has failed, or "settled".

import { call, CallError, parse, postStory } from "./api.js";
import { byId } from "./dom.js";
import { randomId } from "./stories.js";
import { scales, targetField } from "./target.js";

const staleMs = 2000;
const retryMs = 1500;
const firstTimeoutMs = 15_000;

export class Leveller {
  #id = `editor-${randomId()}`;
  #revision = 0;
  #isSending = false;
  #timeoutMs = firstTimeoutMs;
  #sendTimer;
  #staleTimer;

  /**
   * page gives story() and include(), and is told of the worker's scales by onScales(), of each result by
   * onResult({ result, snapshot }), and of each failure by onError(error). It must release the snapshots that it gets.
   */
  constructor(sheet, page) {
    Object.assign(this, { sheet, page });
  }

  /** Levels the story once the writer pauses. A longer one waits for a longer pause. */
  afterPause() {
    this.after(Math.min(120 + this.page.story().text.length / 300, 1000));
  }

  after(delayMs) {
    this.#revision++;
    if (document.body.dataset.state === "settled") this.#setState("waiting");
    clearTimeout(this.#sendTimer);
    this.#sendTimer = setTimeout(() => this.#send(), delayMs);
  }

  #setState(state) {
    document.body.dataset.state = state;
    byId("draft").classList.toggle("stale", state === "stale");
    clearTimeout(this.#staleTimer);
  }

  async #send() {
    if (this.#isSending) return; // The answer that is on its way will find that the revision has moved on.
    this.#isSending = true;
    this.#staleTimer = setTimeout(() => this.#setState("stale"), staleMs);
    const [revision, snapshot] = [this.#revision, this.sheet.snapshot()];
    const { result, error } = await this.#level({ ...this.page.story() }).then((result) => ({ result }), (error) => ({ error }));
    this.#isSending = false;

    const isLatest = revision === this.#revision;
    if (result && this.sheet.follows(snapshot)) this.page.onResult({ result, snapshot });
    else this.sheet.release(snapshot);
    if (error && (isLatest || error.isTransient)) this.page.onError(error);
    // A worker that is only slow gets longer each time, so that it can finish.
    this.#timeoutMs = error?.code === "timeout" ? Math.min(2 * this.#timeoutMs, 8 * firstTimeoutMs) : firstTimeoutMs;

    this.#setState(error?.isTransient ? "stale" : isLatest ? "settled" : "waiting");
    if (error?.isTransient) this.after(retryMs);
    else if (!isLatest) this.afterPause();
  }

  /** Levels a copy of the story. A text that has changed its language may take another target, so it is then sent again. */
  async #level(story) {
    if (!Object.keys(scales).length) await this.#loadScales();
    if (!story.text.trim()) throw new CallError({ code: "empty_text" });
    let target = targetField(story);
    const result = await this.#post(story, target).catch((error) => {
      if (!["invalid_value", "unsupported_option"].includes(error.code)) throw error;
      return this.#post(story, (target = {}));
    });
    story.language = result.language;
    if (scales[result.language]) scales[result.language].hasGrades = "grade" in result;
    return JSON.stringify(targetField(story)) === JSON.stringify(target) ? result : this.#post(story, targetField(story));
  }

  async #loadScales() {
    const models = await call("v1/models", undefined, this.#timeoutMs).then(parse);
    for (const { language, scale } of models.filter((it) => it.default)) scales[language] = scale;
    this.page.onScales();
  }

  #post(story, target) {
    // With a target the result lists the words above it. With none, the page picks the hardest of all.
    const include = ["reasons", "suggestions", ...(Object.keys(target).length ? [] : ["words"]), ...this.page.include()];
    return postStory("v1/draft", story, { id: this.#id, revision: this.#revision, include, ...target }, this.#timeoutMs).then(parse);
  }
}
