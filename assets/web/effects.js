// What only a browser can do: save and read files, copy, print.
import { send, visitor } from "./channel.js";

const LONGEST_IMPORT = 5_000_000;

export function run(root, reply) {
  for (const { save, text } of reply.effects.filter((effect) => effect.save)) {
    const href = URL.createObjectURL(new Blob([text]));
    Object.assign(document.createElement("a"), { href, download: save }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
  }
}

async function upload(input, file) {
  let error = "";
  if (file.size <= input.dataset.limit) {
    const query = new URLSearchParams({ slot: input.dataset.upload, name: file.name });
    error = await fetch(`lab/upload/${visitor}?${query}`, { method: "POST", body: file }).then(
      (response) => response.text(),
      () => "The upload was cut off. Choose the file again.",
    );
  }
  send({ do: "uploaded", value: { size: file.size, error } });
}

export function watch(root) {
  root.addEventListener("change", async ({ target }) => {
    const file = target.files?.[0];
    if (!file) return;
    if (target.dataset.upload) await upload(target, file);
    else send({ do: target.dataset.read, value: { text: await file.slice(0, LONGEST_IMPORT).text() } });
    target.value = ""; // so that the same file, once mended, can be chosen again
  });
  root.addEventListener("click", ({ target }) => {
    if ("print" in target.dataset) print();
    if (!target.dataset.copy) return;
    document.getElementById(target.dataset.copy).select();
    // The clipboard API needs https, which a classroom's address does not have.
    if (document.execCommand("copy")) target.textContent = "Copied ✓";
  });
}
