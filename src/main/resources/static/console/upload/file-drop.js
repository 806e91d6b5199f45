// @ts-check

import { h } from "../lib/dom.js";

const ENDINGS = ".csv,.tsv,.tab,.txt,.psv,.xlsx,.xlsm,.parquet,.json,.ndjson,.jsonl,.gz,.zip";

/**
 * The name that it shows is always that of the file last passed on.
 * @param {(file: File) => void} onFile
 */
export function fileDrop(onFile) {
  const title = h("strong", {}, "Drop a file here, or choose one");
  const hint = h("small", {}, "CSV, TSV, Excel, Parquet, JSON or JSON Lines, gzipped or not");
  const refusal = h("small", { class: "refusal", role: "status" });
  const input = h("input", { type: "file", accept: ENDINGS, "aria-label": "File" });
  const zone = h("label", { class: "drop" }, input, title, hint, refusal);

  /** @param {FileList | null | undefined} files */
  function take(files) {
    const [file, ...others] = files ?? [];
    zone.classList.remove("over");
    if (!file) {
      return;
    }
    if (input.disabled) {
      refusal.textContent = `${file.name} was not taken, since this file is being loaded.`;
    } else if (others.length) {
      refusal.textContent = "Those files were not taken. Drop one at a time.";
    } else {
      zone.classList.add("filled");
      title.textContent = file.name;
      hint.textContent = `${size(file.size)} · drop or choose another to replace it`;
      refusal.textContent = "";
      onFile(file);
    }
  }

  input.onchange = () => {
    take(input.files);
    // So that the same file, once mended, can be chosen again.
    input.value = "";
  };
  zone.ondragover = () => zone.classList.add("over");
  zone.ondragleave = () => zone.classList.remove("over");
  zone.ondrop = (event) => take(event.dataTransfer?.files);

  return {
    element: zone,

    /**
     * Takes no other file until the work ends.
     * @template T
     * @param {() => Promise<T>} work
     */
    closedDuring(work) {
      input.disabled = true;
      return work().finally(() => (input.disabled = false));
    },
  };
}

/** @param {number} bytes */
function size(bytes) {
  const power = Math.min(3, Math.floor(Math.log10(Math.max(1, bytes)) / 3));
  return `${Number((bytes / 1000 ** power).toPrecision(3))} ${["bytes", "kB", "MB", "GB"][power]}`;
}
