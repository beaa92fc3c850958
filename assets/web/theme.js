// Loads the styles, and makes them light or dark.
import { setNativeTheme } from "./streamlit.js";

export const prefersDark = matchMedia("(prefers-color-scheme: dark)");

const href = new URL("lab.css", import.meta.url);
const style = Object.assign(document.createElement("link"), { rel: "stylesheet", href });
export const styled = new Promise((done) => (style.onload = style.onerror = done));
document.head.append(style);

let chosen = "auto";
let shown;

export function setTheme(theme = chosen) {
  chosen = theme;
  const dark = theme === "auto" ? prefersDark.matches : theme === "dark";
  document.documentElement.classList.toggle("dark", dark);
  if (dark !== shown) setNativeTheme((shown = dark));
}
