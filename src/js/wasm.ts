import { version } from "../../package.json";
import { loadAsset, otherRelease } from "./assets.js";
import { describeError, OwnfaceError } from "./error.js";
import { checkWebAssembly, tooOld } from "./support.js";

/** The default export of a file in `generated/`: each call gives bindings for one new instance. */
type Glue<Bindings> = () => Bindings & ((options: { module_or_path: WebAssembly.Module }) => Promise<unknown>);

const NOT_WHOLE = "it is not a whole .wasm file of ownface";

const compiled = new Map<string, Promise<WebAssembly.Module>>();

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

/** Only the modules that compare faces have the check. */
type Checked = { engineIsSound?(): boolean };

function isSound(bindings: Checked): boolean {
  try {
    return bindings.engineIsSound?.() ?? true;
  } catch {
    // Wrong sums may also end in a trap.
    return false;
  }
}

/** A new instance, with its own memory, of the module at `url`. The module is compiled only once. */
export async function instantiate<Bindings>(glue: Glue<Bindings>, url: string): Promise<Bindings> {
  checkWebAssembly();
  const module = compiled.get(url) ?? loadAsset(url, compile);
  compiled.set(url, module);
  module.catch(() => compiled.delete(url));
  const bindings = glue();
  await bindings({ module_or_path: await module });
  if (!isSound(bindings as Checked)) throw tooOld("This engine computes WebAssembly SIMD wrongly, so it is not used");
  return bindings;
}
