// Joins the page's parts: the story, the sheet that it is edited in, its levels, and the controls.

import { Advice } from "./advice.js";
import { parse, postStory } from "./api.js";
import { redo, redoDepth, undo, undoDepth } from "./codemirror.min.js";
import { byId, element, say } from "./dom.js";
import { readFile, saveReport, saveText } from "./files.js";
import { Leveller } from "./leveller.js";
import { showLibrary } from "./library.js";
import { isolate, languageName, t, translatePage, worded } from "./locale.js";
import { marks, paint } from "./marks.js";
import { samples } from "./samples.js";
import { removesMost, Sheet } from "./sheet.js";
import { keepOpen, lastStory, newStory, saveStory } from "./stories.js";
import { showSummary } from "./summary.js";
import { chooseTarget, scales, showTargets } from "./target.js";
import { addVowels, doubtfulMarks, doubtfulWords, doubtsChanged } from "./vowels.js";

let story;
let isStored = true;

const advice = new Advice(addKnownWord);
const sheet = new Sheet([marks, advice.popup(() => sheet)], onUpdate);
const leveller = new Leveller(sheet, {
  story: () => story,
  include: () => (byId("formulas").open ? ["formulas"] : []),
  onScales: offerLanguages,
  onResult(levels) {
    const isNew = levels.result.language !== story.language;
    story.language = levels.result.language;
    if (isNew) showLanguage();
    const hasGrade = "grade" in levels.result;
    if (isNew || !hasGrade) showTargets(story);
    say("notice", story.grade !== null && !hasGrade && !levels.result.target ? t("noGrades") : "");
    show(levels);
  },
  onError(error) {
    if (!error.isTransient) show({});
    say("notice", error.isTransient ? t("retrying") : worded("error", error));
  },
});

/** Shows a story in place of the present one, unless that is not stored and the writer wants to stay with it. */
function open(next) {
  if (!isStored && !confirm(t("confirmLeave"))) return;
  // Where another tab has changed only the settings, the cursor and the undo history stay.
  const draft = (each) => JSON.stringify([each?.key, each?.text, each?.doubtful]);
  if (draft(next) !== draft(story)) sheet.open(next.text, doubtfulMarks(next.doubtful));
  story = next;
  setStored(true);
  keepOpen(story);
  byId("known-words").value = story.known;
  say("outcome", "");
  showLanguage();
  showTargets(story);
  showControls();
  show({});
  leveller.after(0);
}

/** Starts another story for the same reader. The present one stays in the library. */
function start(text) {
  const next = newStory({ text: text.replace(/\r\n?/g, "\n"), grade: story.grade, levels: story.levels, known: story.known });
  open(next);
  if (story === next && text) store();
}

function store(options) {
  setStored(saveStory(story, options) || !story.text);
}

function setStored(stored) {
  isStored = stored;
  byId("unsaved").hidden = stored;
}

function onUpdate(update) {
  if (update.docChanged || doubtsChanged(update)) {
    Object.assign(story, { text: update.state.doc.toString(), doubtful: doubtfulWords(update.state) });
    store({ keepEarlier: removesMost(update) });
    showControls();
    say("outcome", story.doubtful.length ? t("toCheck", { count: story.doubtful.length }) : "");
  }
  if (update.docChanged) leveller.afterPause();
  if (update.docChanged || update.selectionSet) advice.show(sheet);
}

function settingsChanged() {
  store();
  leveller.afterPause();
}

function addKnownWord(word) {
  story.known = byId("known-words").value = [story.known.trim(), word].filter(Boolean).join("\n");
  byId("known").open = true;
  sheet.view.dispatch({ selection: sheet.view.state.selection }); // This closes the word's pop-up.
  sheet.view.focus();
  settingsChanged();
}

/** Shows a result on the text and in the panel, or with {} clears them. */
function show(levels) {
  sheet.release(advice.levels.snapshot);
  advice.levels = levels;
  paint(sheet.view, levels);
  showSummary(levels, (range) => sheet.goTo(range));
  advice.show(sheet);
}

function showLanguage() {
  sheet.setLanguage(story.choice || story.language);
  byId("language").value = story.choice;
  byId("language").options[0].text = story.language && !story.choice ? t("detected", { language: languageName(story.language) }) : t("detect");
  byId("vowels").hidden = story.language !== "ar";
}

function showControls() {
  byId("undo").disabled = !undoDepth(sheet.view.state);
  byId("redo").disabled = !redoDepth(sheet.view.state);
  byId("save").disabled = byId("report").disabled = byId("vowels").disabled = !story.text;
  byId("samples").hidden = Boolean(story.text);
}

function offerLanguages() {
  for (const language of Object.keys(scales)) byId("language").append(new Option(languageName(language), language));
  showLanguage();
  showTargets(story);
}

/** Goes to the next or the previous place to mend: a doubtful word, or a sentence above the target, or with none among the hardest. */
function jump(backwards) {
  const { result, snapshot } = advice.levels;
  const hard = result?.sentences.filter((sentence, index) => (result.target ? sentence.above : result.hardest?.includes(index))) ?? [];
  const places = [...hard.map((it) => snapshot.locate(it)), ...story.doubtful].sort((a, b) => a.from - b.from);
  const at = sheet.cursor;
  const next = backwards ? (places.findLast(({ from }) => from < at) ?? places.at(-1)) : (places.find(({ from }) => from > at) ?? places[0]);
  if (next) sheet.goTo(next);
}

/** Runs the work of a button, which is busy meanwhile, and says why if it fails. */
async function attempt(id, work, describe = (error) => worded("error", error)) {
  if (byId(id).ariaBusy) return;
  byId(id).ariaBusy = "true";
  say("outcome", "");
  try {
    await work();
  } catch (error) {
    say("outcome", error.isTransient ? t("tryAgain") : describe(error));
  } finally {
    byId(id).ariaBusy = null;
  }
}

function openFile(file) {
  const describe = (error) => t("notOpened", { name: isolate(file.name), why: t(`file.${error.code}`) ?? worded("error", error) });
  return attempt("open", async () => start(await readFile(file)), describe);
}

async function vocalise() {
  const snapshot = sheet.snapshot();
  try {
    const result = await postStory("v1/score", story, { id: "vowels", language: "ar", include: ["diacritics"] }).then(parse);
    if (sheet.follows(snapshot) && !addVowels(sheet, { result, snapshot })) say("outcome", t("noVowelsToAdd"));
  } finally {
    sheet.release(snapshot);
  }
}

const clicks = {
  stories: () => showLibrary(story, { open, deleted: ({ key }) => key === story.key && start("") }),
  new: () => start(""),
  open: () => byId("file").click(),
  save: () => saveText(story),
  report: () => attempt("report", () => saveReport(story)),
  vowels: () => attempt("vowels", vocalise),
  undo: () => undo(sheet.view),
  redo: () => redo(sheet.view),
  next: () => jump(false),
};
for (const [id, onclick] of Object.entries(clicks)) byId(id).onclick = onclick;

byId("file").onchange = ({ target }) => {
  if (target.files.length) openFile(target.files[0]);
  target.value = ""; // Or the same file could not be picked twice.
};
byId("language").onchange = ({ target }) => {
  Object.assign(story, { choice: target.value, language: target.value || story.language });
  showLanguage();
  showTargets(story);
  settingsChanged();
};
byId("target").onchange = () => {
  chooseTarget(story);
  settingsChanged();
};
byId("known-words").oninput = ({ target }) => {
  story.known = target.value;
  settingsChanged();
};
byId("formulas").ontoggle = () => leveller.after(0);
byId("library").onclose = () => sheet.view.focus();

addEventListener("keydown", (event) => {
  const isSave = (event.ctrlKey || event.metaKey) && event.code === "KeyS";
  if (!isSave && event.key !== "F8") return;
  event.preventDefault();
  if (isSave) byId("save").click();
  else jump(event.shiftKey);
});
// A dropped file opens as a story. The browser would else leave the page for it, or CodeMirror paste its bytes.
addEventListener("dragover", (event) => event.dataTransfer.types.includes("Files") && event.preventDefault());
addEventListener("drop", (event) => {
  if (!event.dataTransfer.files.length) return;
  event.preventDefault();
  event.stopPropagation();
  openFile(event.dataTransfer.files[0]);
}, { capture: true });
addEventListener("beforeunload", (event) => {
  if (!isStored) event.preventDefault();
});
// Another tab has edited or deleted this story.
addEventListener("storage", ({ key, newValue }) => {
  if (key !== story.key && key !== null) return;
  if (!newValue) setStored(!story.text);
  else if (isStored) open(JSON.parse(newValue));
});

translatePage();
for (const [language, text] of Object.entries(samples)) {
  const onclick = () => {
    story.choice = "";
    showLanguage();
    sheet.edit({ changes: { from: 0, insert: text } });
  };
  byId("samples").append(element("button", { lang: language, onclick }, languageName(language, language)));
}
// There is nothing to type in until the stored story is in place, and nothing here waits for the worker.
open(lastStory());
sheet.view.focus();
