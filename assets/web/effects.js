// What only a browser can do: copy and print.
document.addEventListener("click", ({ target }) => {
  if ("print" in target.dataset) print();
  if (!target.dataset.copy) return;
  document.getElementById(target.dataset.copy).select();
  // The clipboard API needs https, which a classroom's address does not have.
  if (document.execCommand("copy")) target.textContent = "Copied ✓";
});
