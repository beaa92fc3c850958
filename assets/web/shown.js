// A result on a page that is not one of the lessons. It lights cells, and sends nothing back.
import { watchPointer } from "./highlight.js";
import { setTheme, styled } from "./theme.js";

export async function receive({ data, parentElement }) {
  await styled;
  setTheme();
  if (!parentElement.querySelector(".lab")) watchPointer(parentElement.appendChild(document.createElement("div")));
  parentElement.lastChild.innerHTML = data;
}
