// `ownface/report`: from a folder's paths to labelled samples, and from an evaluation to a table,
// plots and CSV. It loads no WebAssembly.

export type { LabelOptions } from "./labels/folders.js";
export { type LabelledFile, type LabelledFiles, labelFiles } from "./labels/label-files.js";
export type { Layout } from "./labels/layout.js";
export { type Cell, confusionCsv, resultsCsv, sweepsCsv, toCsv } from "./report/csv.js";
export { arePhotos, type FramingTools } from "./report/framing.js";
export { type Notes, notesOn } from "./report/notes.js";
export { reportHtml } from "./report/page.js";
export { type Plot, plots } from "./report/plots.js";
export { settings } from "./report/settings.js";
export { type Sweep, sweeps } from "./report/sweeps.js";
export { summary, type Table, table } from "./report/table.js";
