// The language that the page speaks, which need not be the story's.

import { byId, direction } from "./dom.js";
import { read, write } from "./storage.js";
import ar from "./strings-ar.js";
import en from "./strings-en.js";
import vi from "./strings-vi.js";

const catalogues = { en, ar, vi };
const languageOf = (tag) => tag.split("-")[0];
const tag = [read("readlevel-locale") ?? "", ...navigator.languages, "en"].find((it) => languageOf(it) in catalogues);
const numbers = new Intl.NumberFormat(tag, { maximumFractionDigits: 1 });
const plurals = new Intl.PluralRules(tag);

export const number = (value) => numbers.format(value);
export const decimal = (value) => value.toLocaleString(tag, { minimumFractionDigits: 1, maximumFractionDigits: 1 });
export const dateTime = (time) => new Date(time).toLocaleString(tag, { dateStyle: "medium", timeStyle: "short" });
export const languageName = (language, spoken = tag) => new Intl.DisplayNames(spoken, { type: "language" }).of(language);

/**
 * Returns the text of a key, with each {name} filled from values, or undefined if there is no such key.
 * A text that has plural forms takes the one for values.count.
 */
export function t(key, values = {}) {
  const entry = catalogues[languageOf(tag)][key];
  const text = typeof entry === "object" ? (entry[plurals.select(values.count)] ?? entry.other) : entry;
  return text?.replace(/\{(\w+)\}/g, (_, name) => (typeof values[name] === "number" ? number(values[name]) : values[name]));
}

/** Wraps the writer's words so that their direction does not reorder the sentence around them. */
export const isolate = (text) => `\u2068${text}\u2069`;

/** Words a reason, warning or error by its code. One that the page does not know keeps the worker's English. */
export function worded(kind, { code, message }, values) {
  return t(`${kind}.${code}`, values) ?? isolate(message.replace(/^./, (first) => first.toUpperCase()));
}

/** Fills in the page's fixed texts, and offers the other languages. */
export function translatePage() {
  Object.assign(document.documentElement, { lang: languageOf(tag), dir: direction(tag) });
  for (const it of document.querySelectorAll("[data-say]")) it.textContent = t(it.dataset.say);
  for (const it of document.querySelectorAll("[data-label]")) it.ariaLabel = t(it.dataset.label);
  for (const it of document.querySelectorAll("button[data-label]")) it.title = it.ariaLabel;
  byId("locale").append(...Object.keys(catalogues).map((it) => new Option(languageName(it, it), it, false, it === languageOf(tag))));
  byId("locale").onchange = ({ target }) => write("readlevel-locale", target.value) && location.reload();
}
