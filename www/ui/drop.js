// Files that are dropped on the page, folders included.

/** @typedef {{ path: string, file: File }} PlacedFile */

/** @type {(file: File) => PlacedFile} A file that was picked, alone or with its folder. */
export const placed = (file) => ({ path: file.webkitRelativePath || file.name, file });

/**
 * @param {FileSystemEntry} entry
 * @returns {Promise<PlacedFile[]>}
 */
async function filesIn(entry) {
  if (entry.isFile) {
    const file = await new Promise((...settle) => /** @type {FileSystemFileEntry} */ (entry).file(...settle));
    return [{ path: entry.fullPath.slice(1), file }];
  }
  const reader = /** @type {FileSystemDirectoryEntry} */ (entry).createReader();
  const files = [];
  // A folder's entries come a hundred at a time.
  for (;;) {
    /** @type {FileSystemEntry[]} */
    const entries = await new Promise((...settle) => reader.readEntries(...settle));
    if (entries.length === 0) return files.flat();
    files.push(...(await Promise.all(entries.map(filesIn))));
  }
}

/** @param {DataTransferItem} item */
function filesOf(item) {
  const [entry, file] = [item.webkitGetAsEntry(), item.getAsFile()];
  return entry ? filesIn(entry) : file ? [placed(file)] : [];
}

/**
 * @param {() => boolean} isWanted Whether a drop is for this listener, at the time.
 * @param {(files: PlacedFile[]) => unknown} use
 */
export function onDrop(isWanted, use) {
  /** @param {DragEvent} event */
  const isOurs = (event) => isWanted() && event.dataTransfer?.types.includes("Files");
  const { classList } = document.body;
  document.addEventListener("dragover", (event) => {
    if (!isOurs(event)) return;
    event.preventDefault();
    classList.add("dragging");
  });
  document.addEventListener("dragleave", () => classList.remove("dragging"));
  document.addEventListener("drop", async (event) => {
    if (!isOurs(event)) return;
    event.preventDefault();
    classList.remove("dragging");
    await use((await Promise.all(Array.from(event.dataTransfer?.items ?? [], filesOf))).flat());
  });
}
