// @ts-check

import { h } from "../lib/dom.js";

const ENDINGS = ".csv,.tsv,.tab,.txt,.psv,.xlsx,.xlsm,.json,.ndjson,.jsonl,.gz";

/** @param {(file: File) => void} onFile */
export function fileDrop(onFile) {
  const title = h("strong", {}, "Drop a file here, or choose one");
  const hint = h("small", {}, "CSV, TSV, Excel, JSON or JSON Lines, gzipped or not");
  const input = h("input", { type: "file", accept: ENDINGS, "aria-label": "File" });
  const zone = h("label", { class: "drop" }, input, title, hint);

  /** @param {File | undefined} file */
  function take(file) {
    zone.classList.remove("over");
    if (file) {
      zone.classList.add("filled");
      title.textContent = file.name;
      hint.textContent = `${size(file.size)} · drop or choose another to replace it`;
      onFile(file);
    }
  }

  input.onchange = () => {
    take(input.files?.[0]);
    // So that the same file, once mended, can be chosen again.
    input.value = "";
  };
  zone.ondragover = () => zone.classList.add("over");
  zone.ondragleave = () => zone.classList.remove("over");
  zone.ondrop = (event) => take(event.dataTransfer?.files[0]);
  return zone;
}

/** @param {number} bytes */
function size(bytes) {
  const power = Math.min(3, Math.floor(Math.log10(Math.max(1, bytes)) / 3));
  return `${Number((bytes / 1000 ** power).toPrecision(3))} ${["bytes", "kB", "MB", "GB"][power]}`;
}
