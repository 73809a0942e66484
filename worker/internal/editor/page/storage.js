// The browser's storage, which may be full or switched off. An area is "localStorage" or "sessionStorage".

/** Returns the value under a key, or null. */
export function read(key, area = "localStorage") {
  try {
    return JSON.parse(window[area].getItem(key));
  } catch {
    return null;
  }
}

/** Stores a value, or with null removes it, and reports whether that worked. */
export function write(key, value, area = "localStorage") {
  try {
    if (value === null) window[area].removeItem(key);
    else window[area].setItem(key, JSON.stringify(value));
    return true;
  } catch {
    return false;
  }
}

export function keys() {
  try {
    return Object.keys(localStorage);
  } catch {
    return [];
  }
}
