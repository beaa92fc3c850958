// What this browser keeps for the user. Python says what to write; each thing has its own key.
const PREFIX = "recsys-lab/";
const refused = new Map(); // what the browser would not store, which then lasts as long as the tab

// Storage can be full or switched off, and then even looking at it throws.
function attempt(action) {
  try {
    return action() ?? true;
  } catch {
    return false;
  }
}

export function entries() {
  const stored = Object.entries(attempt(() => localStorage)).filter(([key]) => key.startsWith(PREFIX));
  return Object.fromEntries([...stored.map(([key, text]) => [key.slice(PREFIX.length), text]), ...refused]);
}

// Returns whether all of it will outlast the tab.
export function write(changes) {
  let whole = true;
  for (const [key, text] of Object.entries(changes).filter(([, text]) => text !== null)) {
    if (attempt(() => localStorage.setItem(PREFIX + key, text))) refused.delete(key);
    else refused.set(key, text), (whole = false);
  }
  for (const [key] of Object.entries(changes).filter(([, text]) => text === null)) {
    refused.delete(key);
    if (whole) attempt(() => localStorage.removeItem(PREFIX + key)); // an old version beats none
  }
  return whole;
}

// The latest link and edits, so that a reload at any moment loses nothing. None beats an old one.
export const unsaved = {
  read: () => JSON.parse(attempt(() => sessionStorage.getItem(PREFIX) ?? "null")) || null,
  write: (value) => attempt(() => (sessionStorage.removeItem(PREFIX), sessionStorage.setItem(PREFIX, JSON.stringify(value)))),
};
