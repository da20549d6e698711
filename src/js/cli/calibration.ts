// Describes labelled photos, as they are and spoilt, and hands the descriptors to tuning.wasm.
import { resolve } from "node:path";
import { loadAsset } from "../assets.js";
import { naming } from "../error.js";
import type { Wasm } from "../generated/tuning.js";
import {
  createRecognizer,
  type Detection,
  type FaceChoice,
  type Recognizer,
  type RecognizerOptions,
} from "../index.js";
import type { RawImage } from "../input/index.js";
import { withProgress } from "./terminal.js";
import { assetUrl, checkPeople, eachPhoto, type PhotoSet, readPhoto, type Tuning } from "./tuning.js";

export interface Material {
  /** The thresholds must hold in each of these. */
  sets: PhotoSet[];
  /** Other people, on whom the curve is only tried. */
  checks: PhotoSet[];
  /** The faces among which crowding is looked for. Default: a preset keeps its crowd, and another model takes the people of `sets`. */
  crowd?: PhotoSet[];
  /** Sets of one group of people, or one kind of picture, each. */
  groups?: PhotoSet[];
  /** Photos' absolute paths, by group. Each such group of each set is measured apart too. */
  labels?: Map<string, Set<string>>;
}

type NamedReport = Omit<Wasm.SetReport, "lookAlikes"> & {
  name: string;
  /** False for a set that the curve was only tried on. */
  calibrated: boolean;
  lookAlikes: { photos: string[]; distance: number }[];
};

/** A calibration whose sets and photos go by their names. */
export interface NamedCalibration {
  curve: Wasm.Curve;
  sets: NamedReport[];
  /** The groups that were large enough to measure, spoilt copies among them. */
  groups: NamedReport[];
}

interface Face {
  path: string;
  /** Differs between any two sets. */
  person: number;
  descriptor: Float32Array;
  keypoints: Detection["keypoints"];
  /** Whether the picture shows the whole head, as users' pictures do. */
  isRoomy: boolean;
  way?: Wasm.Spoil;
}

/** A labelled photo is of one person, whose face is not small. */
const MIN_FACE = 0.15;
const ROOMY = 0.7;
const CROWD_PEOPLE = 10_000;
/** How many spoilt faces join the crowd, and how many are measured for each way of spoiling. */
const SPOILT_IN_CROWD = 3150;
const SPOILT_EACH = 300;

export async function calibrate(
  wasm: Tuning,
  options: RecognizerOptions,
  material: Material,
): Promise<NamedCalibration> {
  await checkPeople(wasm, material.sets);
  const faces = await createRecognizer({ ...options, minFace: MIN_FACE });
  const describer = new Describer(wasm, faces);
  const [sets, checks] = [await describer.sets(material.sets), await describer.sets(material.checks)];
  const groups = await describer.sets(material.groups ?? []);
  const sources = [...sets, ...groups].flatMap(({ found }) => found);
  const crowd = (await describer.sets(material.crowd ?? [])).flatMap(({ found }) => found);
  const packaged = material.crowd?.length ? undefined : wasm.Calibrator.fileOf(faces.modelId);
  const calibrator = packaged
    ? await loadAsset(assetUrl(packaged), (bytes) => wasm.Calibrator.around(bytes))
    : await findCrowd(wasm, describer, crowd.length ? crowd : sources);
  const measured: { name: string; found: Face[]; part: boolean }[] = [];
  const measure = async (name: string, found: Face[], part: boolean) => {
    if (await naming(name, () => calibrator.add(...columnsOf(found), part))) measured.push({ name, found, part });
  };
  const measureWithGroups = async ({ name, found }: (typeof sets)[number]) => {
    await measure(name, found, false);
    for (const [group, paths] of material.labels ?? []) {
      const within = found.filter(({ path }) => paths.has(resolve(path)));
      if (within.length < found.length) await measure(`${name}: ${group}`, within, true);
    }
  };
  for (const set of sets) await measureWithGroups(set);
  for (const { name, found } of groups) await measure(name, found, true);
  const chosen = toSpoil(sources, SPOILT_EACH);
  for (const way of wasm.spoils()) await measure(`Spoilt: ${way}`, await describer.spoilt(chosen, way), true);
  const calibrated = measured.length;
  for (const set of checks) await measureWithGroups(set);
  await faces.dispose();

  const { curve, sets: reports } = calibrator.finish(faces.modelId, calibrated);
  const named = ({ lookAlikes, ...report }: Wasm.SetReport, index: number) => {
    const { name = "", found = [] } = measured[index] ?? {};
    const paths = (photos: number[]) => photos.map((photo) => found[photo]?.path ?? "");
    const pairs = lookAlikes.map(({ photos, distance }) => ({ photos: paths(photos), distance }));
    return { name, calibrated: index < calibrated, ...report, lookAlikes: pairs };
  };
  const short = (row: Wasm.CurveRow) => ({ ...row, thresholds: row.thresholds.map((at) => Number(at.toPrecision(3))) });
  const where = (part: boolean) => reports.map(named).filter((_, index) => measured[index]?.part === part);
  return { curve: { ...curve, rows: curve.rows.map(short) }, sets: where(false), groups: where(true) };
}

/** Looks for crowding among one face of each person, and spoilt copies of some. */
async function findCrowd(wasm: Tuning, describer: Describer, faces: Face[]): Promise<Wasm.Calibrator> {
  const [plain, ways] = [spread(onePerPerson(faces), CROWD_PEOPLE), wasm.spoils()];
  const crowd = [...plain];
  for (const [index, way] of ways.entries()) {
    const some = toSpoil(plain, Math.ceil(SPOILT_IN_CROWD / ways.length), index / ways.length);
    crowd.push(...(await describer.spoilt(some, way)));
  }
  const spoils = crowd.map(({ way }) => way);
  return new wasm.Calibrator(...columnsOf(crowd), spoils);
}

/** Describes the central face of each picture. */
class Describer {
  readonly #wasm: Tuning;
  readonly #faces: Recognizer;
  #people = 0;

  constructor(wasm: Tuning, faces: Recognizer) {
    this.#wasm = wasm;
    this.#faces = faces;
  }

  async sets(sets: PhotoSet[]): Promise<{ name: string; found: Face[] }[]> {
    const described = [];
    for (const set of sets) {
      const people = new Map(set.samples.map(({ label }) => [label, this.#people++]));
      const found = await eachPhoto(this.#wasm, set, (pixels, { path, label }) =>
        this.#one(pixels, "central", path, people.get(label) ?? 0),
      );
      described.push({ name: set.name, found });
    }
    return described;
  }

  /** A spoilt copy of each. */
  spoilt(faces: Face[], way: Wasm.Spoil): Promise<Face[]> {
    return withProgress(async (onProgress) => {
      const found = [];
      for (const [done, { path, person, keypoints }] of faces.entries()) {
        onProgress({ stage: way, done, total: faces.length });
        const { data, width, height } = await readPhoto(this.#wasm, path);
        found.push(
          await this.#one(this.#wasm.spoil(way, data, width, height, keypoints, done), "aligned", path, person),
        );
      }
      return found.flatMap((face) => (face ? { ...face, way } : []));
    });
  }

  async #one(
    { data, width, height }: RawImage,
    face: FaceChoice,
    path: string,
    person: number,
  ): Promise<Face | undefined> {
    const [found] = await this.#faces.describe({ data, width, height }, { face });
    if (!found) return undefined;
    const { descriptor, keypoints, box } = found;
    return { path, person, descriptor, keypoints, isRoomy: box.height < ROOMY * Math.min(width, height) };
  }
}

const onePerPerson = (faces: Face[]) => [...new Map(faces.map((face) => [face.person, face])).values()];

/** About `count` faces, of which two in three are in roomy pictures if there are enough of those. */
function toSpoil(faces: Face[], count: number, offset = 0): Face[] {
  const [roomy = [], tight = []] = [true, false].map((wanted) => faces.filter(({ isRoomy }) => isRoomy === wanted));
  const first = spread(roomy, Math.max(Math.round((2 * count) / 3), count - tight.length), offset);
  return [...first, ...spread(tight, count - first.length, offset)];
}

/** At most `count` items, evenly spaced. `offset` is a share of the space between two. */
function spread<Item>(items: Item[], count: number, offset = 0): Item[] {
  const step = Math.max(1, items.length / count);
  return Array.from(
    { length: Math.min(count, items.length) },
    (_, index) => items[Math.floor((index + offset) * step)] as Item,
  );
}

/** The descriptors one after another, and each one's person. */
function columnsOf(faces: Face[]): [Float32Array, Uint32Array] {
  const length = faces[0]?.descriptor.length ?? 0;
  const descriptors = new Float32Array(faces.length * length);
  for (const [index, { descriptor }] of faces.entries()) descriptors.set(descriptor, index * length);
  return [descriptors, Uint32Array.from(faces, ({ person }) => person)];
}
