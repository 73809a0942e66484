export const byId = (id) => document.getElementById(id);

/** Makes an element. Strings among its children are text, never markup. */
export function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

/** Returns the direction that a language is written in. With no language, each paragraph finds its own. */
export function direction(language) {
  if (!language) return "auto";
  return new Intl.Locale(language).maximize().script === "Arab" ? "rtl" : "ltr";
}

/** Returns the class that colours a level, from s1 for the easiest to s5. */
export const shade = (level, levels) => `s${1 + Math.round(((level - 1) * 4) / (levels - 1))}`;
