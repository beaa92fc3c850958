// All that the scripts assume about Streamlit's own frame. Every page loads this.
import { turned } from "./channel.js";

// A page is drawn after the browser has tried to scroll it back, so Back would lose one's place.
const leftAt = new Map();
let page = location.pathname;
let returningTo;

// By the time that a link has changed the address, Streamlit has emptied the page.
for (const leaving of ["click", "popstate"]) addEventListener(leaving, () => leftAt.set(page, scrollY), true);

export function scrollBack() {
  if (returningTo) scrollTo(0, returningTo);
  returningTo = 0;
}

function turn(byHistory) {
  returningTo = byHistory && page !== location.pathname && leftAt.get(location.pathname);
  page = location.pathname;
  turned();
  // On a phone the menu would stay over the page that it led to.
  const closeMenu = ".stSidebar[data-collapsed=false] [data-testid=stSidebarCollapseButton] button";
  if (innerWidth <= 768) document.querySelector(closeMenu)?.click();
  document.querySelector(".stMain").focus({ preventScroll: true });
  scrollTo(0, 0);
}

// Streamlit tells nobody of a change of page, and gives a change of query an entry of its own,
// so that Back would seem to do nothing.
const push = history.pushState.bind(history);
history.pushState = (state, title, address) => {
  if (new URL(address, location).pathname === location.pathname) return history.replaceState(state, title, address);
  push(state, title, address);
  turn();
};
addEventListener("popstate", () => location.hash || turn(true));

// Streamlit has no call that sets its theme, but it asks for the system's again after printing.
const askSystem = matchMedia.bind(window);
export function setNativeTheme(dark) {
  const answer = (query) => Object.defineProperty(askSystem(query), "matches", { value: dark });
  window.matchMedia = (query) => (query === "(prefers-color-scheme: dark)" ? answer : askSystem)(query);
  dispatchEvent(new Event("afterprint"));
}

// A download button drops the focus while it works, and then its dialog no longer hears Escape.
addEventListener("keydown", ({ key, target }) => {
  if (key === "Escape" && target === document.body) document.querySelector("[role=dialog] [aria-label=Close]")?.click();
});
