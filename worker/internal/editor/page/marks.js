// The coloured sentences under the text area. Offsets count UTF-16 units.

import { element, shade } from "./dom.js";

/** Returns the words that make a sentence hard: those above the target, or with no target its hardest. */
export function hardWords(sentence, result) {
  const words = sentence.words ?? [];
  if (result.target) return words.filter((word) => word.above);
  if (sentence.level < result.typical_level) return [];
  const floor = Math.max(sentence.level, 2);
  const hardest = words.filter((word) => word.level >= floor).sort((a, b) => b.level - a.level).slice(0, 2);
  return words.filter((word) => hardest.includes(word));
}

/** Returns how many items two strings or arrays share at their start, and how many more at their end. */
function sharedEnds(before, after) {
  const shorter = Math.min(before.length, after.length);
  let head = 0;
  while (head < shorter && before[head] === after[head]) head++;
  let tail = 0;
  while (tail < shorter - head && before.at(-1 - tail) === after.at(-1 - tail)) tail++;
  return [head, tail];
}

/**
 * Moves sentences and their words from one text to its edited form, so that marks stay on their
 * characters until the next result comes. What the edit removed is left with no length.
 */
export function follow(sentences, before, after) {
  const [head, tail] = sharedEnds(before, after);
  const [oldEnd, growth] = [before.length - tail, after.length - before.length];
  for (const span of sentences.flatMap((sentence) => [sentence, ...(sentence.words ?? [])])) {
    if (span.end <= head) continue;
    if (span.start >= head) span.start = Math.max(span.start, oldEnd) + growth;
    span.end = Math.max(span.start, span.end > oldEnd ? span.end + growth : head);
  }
}

/** Returns the text from start to end as parts: strings, and for each of spans what describe makes of it. */
function cut(text, start, end, spans, describe) {
  const parts = [];
  for (const span of spans) {
    if (span.start < start || span.end <= span.start) continue;
    parts.push(text.slice(start, span.start), describe(span));
    start = span.end;
  }
  return [...parts, text.slice(start, end)];
}

/** Groups parts into paragraphs, at the line breaks that lie outside sentences. */
function paragraphs(parts) {
  const all = [[]];
  for (const part of parts.flatMap((it) => (it.parts ? it : it.split(/(?<=\n)/)))) {
    all.at(-1).push(part);
    if (!part.parts && part.endsWith("\n")) all.push([]);
  }
  return all;
}

function draw(part) {
  if (!part.parts) return part;
  const mark = element("span", { className: part.className }, ...part.parts.map(draw));
  if (part.level) mark.dataset.level = part.level;
  return mark;
}

/** Fills layer with text, marked by a result if there is one. It redraws only the paragraphs that changed. */
export function paint(layer, text, result) {
  const word = ({ start, end }) => ({ className: "hard", parts: [text.slice(start, end)] });
  const sentence = (it) => ({
    className: `sentence ${shade(it.level, result.distribution.length)}${it.above ? " above" : ""}`,
    level: it.level,
    parts: cut(text, it.start, it.end, hardWords(it, result), word),
  });
  const wanted = paragraphs(cut(text, 0, text.length, result?.sentences ?? [], sentence));
  const keys = wanted.map((parts) => JSON.stringify(parts));
  const drawn = [...layer.children];
  const [head, tail] = sharedEnds(drawn.map(({ key }) => key), keys);
  for (const stale of drawn.slice(head, drawn.length - tail)) stale.remove();
  for (let index = head; index < wanted.length - tail; index++) {
    layer.insertBefore(element("div", { key: keys[index] }, ...wanted[index].map(draw)), drawn[drawn.length - tail] ?? null);
  }
}
