import type { Wasm } from "./generated/classic.js";

export type Progress = Wasm.Progress;

export type OnProgress = (progress: Progress) => void;
