export const byId = (id) => document.getElementById(id);

/** Makes an element. Strings among its children are text, never markup. */
export function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

/** Sets an element's text unless it has it, since a screen reader says each change aloud. */
export function say(id, text) {
  if (byId(id).textContent !== text) byId(id).textContent = text;
}

/** Returns the direction that a language is written in. */
export const direction = (language) => (new Intl.Locale(language).maximize().script === "Arab" ? "rtl" : "ltr");

/** Returns the class that colours a level of a result's scale, from s1 for the easiest to s5. */
export const shade = (level, result) => `s${1 + Math.round(((level - 1) * 4) / (result.distribution.length - 1))}`;
