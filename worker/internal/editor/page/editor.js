// Sends the draft at each pause in typing, and shows what comes back.

import { call } from "./api.js";
import { byId, direction, element } from "./dom.js";
import { follow, paint } from "./marks.js";
import { gradeName, say, showResult, showSentence } from "./panel.js";
import { samples } from "./samples.js";

const pauseMs = 120;
const retryMs = 1500;
// Past this many characters, a result with every word is slow to send at each pause.
const everyWordUpTo = 30_000;
const invitation = "Each sentence gets its reading level as you write.";
const notices = {
  empty_text: invitation,
  unknown_language: "Write a little more, or choose the language above.",
};

const draft = byId("draft");
const models = await (await call("v1/models")).json();
const scales = Object.fromEntries(models.filter((it) => it.default).map((it) => [it.language, it.scale]));
const id = `editor-${crypto.getRandomValues(new Uint32Array(2)).join("-")}`;

// Each language has its own scale, and so its own target.
const saved = { text: draft.value, choice: "", language: "", targets: {}, ...JSON.parse(sessionStorage.getItem("readlevel")) };
let result = null; // Its offsets are kept true to saved.text.
let revision = 0;
let timer;
let sending = false;

function save() {
  try {
    sessionStorage.setItem("readlevel", JSON.stringify(saved));
  } catch {
    // A draft too large to keep over a reload can still be edited.
  }
}

function schedule(delay) {
  revision++;
  save();
  document.body.dataset.state = "waiting";
  clearTimeout(timer);
  timer = setTimeout(send, delay);
}

/** Sends the draft, unless one is on its way: then the answer to that one sends it. */
async function send() {
  if (sending) return;
  const { text, choice, language, targets } = saved;
  const sent = revision;
  const target = parseInt(byId("target").value) || undefined;
  sending = true;
  const answer = text.trim() ? await request(text, choice, target) : { error: { code: "empty_text" } };
  sending = false;

  // A text that changed its language was sent with the target of another scale.
  const wrongScale = target && answer.error?.code === "invalid_value";
  if (sent === revision && (wrongScale || (answer.language && answer.language !== language))) {
    if (wrongScale && choice) delete targets[language];
    setLanguage(choice || (answer.language ?? ""));
    if (target || targets[saved.language]) return schedule(0);
  }
  if (!answer.error) show(answer, text);
  if (sent !== revision) return schedule(0);
  if (answer.retry) {
    say("notice", "The worker is busy or cannot be reached. Your text is safe here; trying again…");
    return schedule(retryMs);
  }
  if (answer.error) {
    show(null);
    say("notice", notices[answer.error.code] ?? answer.error.message.replace(/^./, (first) => first.toUpperCase()));
  }
  document.body.dataset.state = "settled";
}

async function request(text, language, target) {
  const include = [text.length <= everyWordUpTo && "words", byId("formulas").open && "formulas"].filter(Boolean);
  const body = JSON.stringify({ id, revision, text: text.toWellFormed(), language, target, include, offsets: "utf16" });
  try {
    const response = await call("v1/draft", body);
    return { ...(await response.json()), retry: response.status >= 500 };
  } catch {
    return { error: {}, retry: true };
  }
}

/** Shows the result of a text, which the writer may have edited since. */
function show(answer, text) {
  result = answer;
  if (result) {
    follow(result.sentences, text, saved.text);
    say("notice", "");
  }
  draft.dir = byId("marks").dir = direction(result?.language ?? saved.choice);
  paint(byId("marks"), saved.text, result);
  showResult(saved.text, result, select);
  showCursor();
}

function showCursor() {
  const at = draft.selectionStart;
  const sentence = result?.sentences.findLast(({ start, end }) => start <= at && start < end);
  showSentence(saved.text, sentence, result, select);
}

function select({ start, end }) {
  draft.focus({ preventScroll: true });
  draft.setSelectionRange(start, end);
  const index = result?.sentences.filter((it) => it.start < it.end).findLastIndex((it) => it.start <= start);
  document.querySelectorAll("#marks .sentence")[index]?.scrollIntoView({ block: "nearest" });
}

/** Goes to the next or the last sentence above the target, or with no target among the hardest. */
function jump(backwards) {
  const hard = result.sentences.filter((sentence, index) => (result.target ? sentence.above : result.hardest?.includes(index)));
  const at = draft.selectionStart;
  const next = backwards ? (hard.findLast(({ start }) => start < at) ?? hard.at(-1)) : (hard.find(({ start }) => start > at) ?? hard[0]);
  if (next) select(next);
}

function edited() {
  if (result) follow(result.sentences, saved.text, draft.value);
  saved.text = draft.value;
  paint(byId("marks"), saved.text, result);
  schedule(pauseMs);
}

const languageName = (tag, locale = "en") => new Intl.DisplayNames(locale, { type: "language" }).of(tag);

/** Sets the page for a language: its type, and the targets of its scale. */
function setLanguage(language) {
  saved.language = language;
  save();
  byId("sheet").lang = language;
  byId("language").options[0].text = language && !saved.choice ? `Detect (${languageName(language)})` : "Detect";
  const { labels = [], grades = [] } = scales[language] ?? {};
  // A grade's target is its highest level. The suffix tells its option from that level's.
  const byGrade = [...new Set(grades)].map((grade) => {
    const level = grades.lastIndexOf(grade) + 1;
    return new Option(`${gradeName(grade)} (up to level ${level})`, `${level} by grade`);
  });
  const byLevel = labels.map((label, index) => new Option(/\d/.test(label) ? label.replace(/^(\d+)-(.*)/, "level $1 ($2)") : `level ${index + 1} (${label})`, index + 1));
  const groups = Object.entries({ "School grade, roughly": byGrade, Level: byLevel }).filter(([, options]) => options.length);
  const target = byId("target");
  target.replaceChildren(new Option("any reader", ""), ...groups.map(([label, options]) => element("optgroup", { label }, ...options)));
  target.value = saved.targets[language] ?? "";
  target.disabled = !labels.length;
  target.title = labels.length ? "" : "Write something or choose a language first";
}

for (const language of Object.keys(scales)) {
  byId("language").append(new Option(languageName(language), language));
  if (!samples[language]) continue;
  const onclick = () => {
    draft.value = samples[language];
    if (saved.choice) saved.choice = byId("language").value = "";
    select({ start: 0, end: 0 });
    edited();
  };
  byId("samples").append(element("button", { lang: language, onclick }, languageName(language, language)));
}

draft.addEventListener("input", edited);
document.addEventListener("selectionchange", showCursor);
document.addEventListener("keydown", (event) => {
  if (event.key !== "F8" || !result) return;
  event.preventDefault();
  jump(event.shiftKey);
});
byId("language").addEventListener("change", ({ target }) => {
  saved.choice = target.value;
  setLanguage(saved.choice || saved.language);
  schedule(0);
});
byId("target").addEventListener("change", ({ target }) => {
  saved.targets[saved.language] = target.value;
  schedule(0);
});
byId("formulas").addEventListener("toggle", () => schedule(0));

byId("language").value = saved.choice;
setLanguage(saved.language);
draft.value ||= saved.text;
edited();
