// The plain Rust library, compiled for this machine's baseline instructions.
import { cargoBuild } from "../scripts/lib/setup.mjs";
import { at, run } from "../scripts/lib/shell.mjs";
import { shared } from "../tests/support/data.mjs";

const [program] = cargoBuild(["--release", "--example", "native"]);
console.log("\n### The Rust library\n\n| Call | Time |\n| --- | --- |");
run(program, [at("dist/assets"), shared("inputs/plain.jpg"), shared("inputs/phone-4032.jpg")]);
