// What this tab or browser keeps. Another version of the page may have written it, in another shape.

/** Where storage is barred, the page just forgets. */
export function stored(area, name, value) {
  try {
    if (value !== undefined) window[area].setItem(name, JSON.stringify(value));
    return JSON.parse(window[area].getItem(name));
  } catch {
    return null;
  }
}

export function storedList(area, name, canRead) {
  const items = stored(area, name);
  return Array.isArray(items) ? items.filter((item) => item && canRead(item)) : [];
}
