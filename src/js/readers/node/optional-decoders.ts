// HEIC and AVIF, through packages that the user installs: they are large, and hold code under the LGPL.
import { describeError, OwnfaceError } from "../../error.js";
import type { Undecoded } from "../../pixels/file.js";
import type { Pixels } from "../../pixels/types.js";

type Raw = Omit<Pixels, "scale">;

/** Each turns the picture upright as its container says. */
const DECODERS = {
  HEIC: {
    name: "heic-decode",
    async decode(heic: (file: { buffer: Uint8Array }) => Promise<Raw>, buffer: Uint8Array): Promise<Raw> {
      const { data, width, height } = await heic({ buffer });
      return { data: new Uint8Array(data.buffer), width, height };
    },
  },
  AVIF: {
    name: "sharp",
    async decode(sharp: typeof import("sharp").default, bytes: Uint8Array): Promise<Raw> {
      const { data, info } = await sharp(bytes, { ignoreIcc: true })
        .flatten()
        .raw()
        .toBuffer({ resolveWithObject: true });
      return { data: new Uint8Array(data), width: info.width, height: info.height };
    },
  },
};

export async function decodeWithPackage({ format, bytes }: Undecoded): Promise<Raw> {
  const refusal = (reason: string, cause?: unknown) =>
    new OwnfaceError("bad-image", `This ${format} file ${reason} convert it to JPEG or PNG.`, { cause });
  if (format === "JPEG XL") throw refusal("cannot be decoded in Node:");
  const { name, decode } = DECODERS[format];
  const decoder = await import(/* webpackIgnore: true */ /* @vite-ignore */ name).catch((cause) => {
    throw refusal(`needs an optional package. Run \`npm install ${name}\`, or`, cause);
  });
  return decode(decoder.default, bytes).catch((cause) => {
    throw refusal(`cannot be decoded (${describeError(cause).split("\n")[0]}). If it is not damaged,`, cause);
  });
}
