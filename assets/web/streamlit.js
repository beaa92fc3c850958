// All that the scripts assume about Streamlit's own frame. Every page loads this.
import { turned } from "./channel.js";

function turn() {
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
addEventListener("popstate", () => location.hash || turn());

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
