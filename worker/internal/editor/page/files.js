// Reads the writer's files, and hands over files to save.

import { call, CallError, parse, postStory } from "./api.js";
import { element } from "./dom.js";
import { titleOf } from "./stories.js";
import { targetField } from "./target.js";

const maxFileBytes = 128 << 20;
// What a file holds, but a reader does not see or a writer does not edit.
const leftOut = ["deleted", "hidden", "index", "boilerplate"];

/** Returns a file's text. The worker reads those that are not plain text. */
export async function readFile(file) {
  if (file.size > maxFileBytes) throw new CallError({ code: "too_large" });
  const isPage = /\.x?html?$/i.test(file.name);
  if (!isPage && !/\.(docx|epub|pdf)$/i.test(file.name)) return decode(new Uint8Array(await file.arrayBuffer()));
  const format = isPage ? "html" : file.name.split(".").at(-1).toLowerCase();
  return proseOf(await call(`v1/score?include=text&format=${format}`, new Blob([file])).then(parse));
}

function decode(bytes) {
  const encoding = { "255,254": "utf-16le", "254,255": "utf-16be" }[bytes.subarray(0, 2).join()] ?? "utf-8";
  let text;
  try {
    text = new TextDecoder(encoding, { fatal: true }).decode(bytes);
  } catch {
    throw new CallError({ code: "invalid_encoding" });
  }
  if (text.includes("\0")) throw new CallError({ code: "unreadable_file" });
  return text;
}

/** Joins a result's sentences, and the skipped parts and wordless lines between them, into paragraphs. */
function proseOf({ sentences, skipped = [], wordless = [] }) {
  const lines = wordless.map((it) => ({ ...it, new_line: true }));
  const parts = [...sentences, ...lines, ...skipped.filter((it) => !leftOut.includes(it.reason))].sort((a, b) => a.start - b.start);
  let [text, end] = ["", 0];
  for (const part of parts) {
    if (!part.text || (part.reason && part.start < end)) continue; // It lies inside a sentence, which has its text.
    text += (part.new_line || part.reason ? "\n\n" : " ") + part.text.replace(/\s+/g, " ");
    end = part.end;
  }
  return text.trim();
}

const nameOf = (story) => titleOf(story).replace(/[^\p{L}\p{M}\p{N}]+/gu, " ").trim() || "readlevel";

function download(name, blob) {
  const href = URL.createObjectURL(blob);
  element("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

export const saveText = (story) => download(`${nameOf(story)}.txt`, new Blob([story.text], { type: "text/plain" }));

export async function saveReport(story) {
  const fields = { id: titleOf(story).toWellFormed() || "story", ...targetField(story) };
  download(`${nameOf(story)}.html`, await postStory("v1/report", story, fields));
}
