// Python, which only lints and tests train/ and runs the peers.
import { spawnSync } from "node:child_process";
import { existsSync, writeFileSync } from "node:fs";
import { at, run } from "./shell.mjs";

const toStandardError = { stdio: ["ignore", 2, 2] };

/** The interpreter of an environment in .cache that has these packages, which are installed on first use. */
export function pythonWith(name, packages, base = "python3") {
  const folder = at(".cache", name);
  const python = at(folder, process.platform === "win32" ? "Scripts/python.exe" : "bin/python");
  if (!existsSync(at(folder, "installed"))) {
    run(base, ["-m", "venv", folder], toStandardError);
    run(python, ["-m", "pip", "install", "--quiet", ...packages], toStandardError);
    writeFileSync(at(folder, "installed"), "");
  }
  return python;
}

/** An interpreter that has PyTorch, if OWNFACE_PYTHON or `python3` is one. */
export function trainingPython() {
  const python = process.env.OWNFACE_PYTHON ?? "python3";
  return spawnSync(python, ["-c", "import onnx, torch"]).status === 0 ? python : undefined;
}
