// The writer's stories, each under its own key in the browser's storage.

import { keys, read, write } from "./storage.js";

const prefix = "readlevel-story-";
export const randomId = () => crypto.getRandomValues(new Uint32Array(2)).join("-");

/** Returns a story that is not stored yet. */
export function newStory(fields) {
  return {
    text: "",
    choice: "", // The language that the writer chose, if any.
    language: "", // The language that it was last levelled in.
    grade: null, // The target grade, which holds in every language.
    levels: {}, // Target levels by language, each of which takes the grade's place there.
    known: "",
    doubtful: [], // The ranges of the words whose added vowel marks are still to be checked.
    ...fields,
    key: prefix + randomId(),
    edited: 0,
  };
}

/** Returns the stored stories, the last edited first. */
export function listStories() {
  const stories = keys().filter((key) => key.startsWith(prefix)).map((key) => read(key));
  return stories.filter(Boolean).sort((a, b) => b.edited - a.edited);
}

/** Returns the story that this tab had, or else the last edited one. */
export function lastStory() {
  const draft = read("readlevel", "sessionStorage"); // Release 0.1.0 kept a tab's draft here.
  if (draft?.text) {
    const levels = Object.entries(draft.targets).filter(([, level]) => level).map(([language, level]) => [language, parseInt(level)]);
    const story = newStory({ text: draft.text, choice: draft.choice, language: draft.language, levels: Object.fromEntries(levels) });
    if (saveStory(story)) write("readlevel", null, "sessionStorage");
    return story;
  }
  return read(read("readlevel-tab", "sessionStorage")) ?? listStories()[0] ?? newStory();
}

/** Makes a story the one that this tab shows after a reload. */
export const keepOpen = (story) => write("readlevel-tab", story.key, "sessionStorage");

const hasCopy = ({ key, text }) => listStories().some((other) => other.key !== key && other.text === text);

/**
 * Stores a story and reports whether that worked. The stored version stays as a story of its own
 * if another tab has changed it unseen, or if keepEarlier is set and no other story has its text.
 */
export function saveStory(story, { keepEarlier = false } = {}) {
  const stored = read(story.key);
  if (stored && (stored.edited !== story.edited || (keepEarlier && !hasCopy(stored)))) story.key = prefix + randomId();
  const edited = Math.max(Date.now(), story.edited + 1);
  if (!write(story.key, { ...story, edited })) return false;
  story.edited = edited;
  keepOpen(story);
  return true;
}

export const deleteStory = (story) => write(story.key, null);

/** Returns the start of a story's first line, or "" if it has no text. */
export const titleOf = ({ text }) => text.match(/\S.{0,59}/u)?.[0].trim() ?? "";
