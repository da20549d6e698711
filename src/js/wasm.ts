import { version } from "../../package.json";
import { loadAsset, otherRelease } from "./assets.js";
import { describeError, OwnfaceError } from "./error.js";

/** The default export of a file in `generated/`: each call gives bindings for one new instance. */
type Glue<Bindings> = () => Bindings & ((options: { module_or_path: WebAssembly.Module }) => Promise<unknown>);

const NOT_WHOLE = "it is not a whole .wasm file of ownface";

const compiled = new Map<string, Promise<WebAssembly.Module>>();

/** Whether this engine can compile a function that applies the SIMD instruction `opcode` to two vectors. */
function hasInstruction(...opcode: number[]): boolean {
  const body = [0, 0x20, 0, 0x20, 0, 0xfd, ...opcode, 0x0b];
  const header = [0, 0x61, 0x73, 0x6d, 1, 0, 0, 0];
  const types = [1, 6, 1, 0x60, 1, 0x7b, 1, 0x7b];
  const functions = [3, 2, 1, 0];
  const code = [10, body.length + 2, 1, body.length, ...body];
  return globalThis.WebAssembly?.validate(Uint8Array.from([...header, ...types, ...functions, ...code])) ?? false;
}

/** Tests for `i8x16.swizzle`. */
const hasSimd = () => hasInstruction(0x0e);

/** Tests for `i16x8.relaxed_dot_i8x16_i7x16_s`. */
export const hasRelaxedSimd = (): boolean => hasInstruction(0x92, 0x02);

function refusal(bytes: BufferSource, cause: unknown): OwnfaceError {
  if (!WebAssembly.validate(bytes)) return new OwnfaceError("bad-model", NOT_WHOLE, { cause });
  return new OwnfaceError(
    "unsupported",
    `WebAssembly may not run here (${describeError(cause)}). Add 'wasm-unsafe-eval' to the Content-Security-Policy's script-src.`,
    { cause },
  );
}

async function compile(bytes: BufferSource): Promise<WebAssembly.Module> {
  const module = await WebAssembly.compile(bytes).catch((cause) => {
    throw refusal(bytes, cause);
  });
  // The build puts the version last, so its absence also shows a file that was cut between two sections.
  const [section] = WebAssembly.Module.customSections(module, "ownface");
  if (!section) throw new OwnfaceError("bad-model", NOT_WHOLE);
  const found = new TextDecoder().decode(section);
  if (found !== version) throw new OwnfaceError("bad-model", otherRelease(found));
  return module;
}

/** A new instance, with its own memory, of the module at `url`. The module is compiled only once. */
export async function instantiate<Bindings>(glue: Glue<Bindings>, url: string): Promise<Bindings> {
  if (!hasSimd()) {
    throw new OwnfaceError(
      "unsupported",
      "ownface needs WebAssembly SIMD: Chrome 91, Firefox 105, Safari 16.4 or later.",
    );
  }
  const module = compiled.get(url) ?? loadAsset(url, compile);
  compiled.set(url, module);
  module.catch(() => compiled.delete(url));
  const bindings = glue();
  await bindings({ module_or_path: await module });
  return bindings;
}
