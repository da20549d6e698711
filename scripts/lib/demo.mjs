// Serves the site with what only this machine has: sample photos and a neural model.
import { createReadStream, existsSync, readdirSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { pipeline } from "node:stream";
import sirv from "sirv";
import { serve } from "./server.mjs";
import { at, root, sharedFolder } from "./shell.mjs";

const MODEL_NAME = /^(face_recognition_)?sface.*\.onnx$/;

const namesIn = (folder) => (existsSync(folder) ? readdirSync(folder).sort() : []);

/** The paths of each person's files, in a set with one subfolder a person. */
const peopleIn = (folder) =>
  namesIn(folder)
    .filter((name) => !name.includes("."))
    .map((person) => namesIn(join(folder, person)).map((file) => join(folder, person, file)));

/** Four people to enrol from three photos each; then other photos of them, and two strangers. */
function caltechPhotos(data, offer) {
  const people = peopleIn(join(data, "data/caltech")).filter((photos) => photos.length >= 5);
  if (people.length < 6) return undefined;
  return {
    credit: "Photos: Caltech Faces, by Markus Weber",
    enrol: people.slice(0, 4).map((photos) => photos.slice(0, 3).map(offer)),
    show: [0, 1, 4, 2, 3, 5].map((person) => offer(people[person][4])),
  };
}

/** Group photos with no labels: everyone in the one is enrolled, and looked for in all. */
function faceApiPhotos(offer) {
  const photo = (number) => at(`node_modules/@vladmandic/face-api/demo/sample${number}.jpg`);
  if (!existsSync(photo(1))) return undefined;
  return {
    credit: "Photos: the demo of @vladmandic/face-api",
    enrol: [[offer(photo(3))]],
    show: [3, 1, 6, 4, 5, 2].map(photo).map(offer),
  };
}

function orlSet(data, offer) {
  const files = peopleIn(join(data, "data/orl")).flat();
  if (files.length === 0) return undefined;
  return { name: "ORL", credit: "Faces: AT&T Laboratories Cambridge", files: files.map(offer) };
}

/** What www/ui/offers.js reads, and the file behind each of its URLs. No other file is served. */
function findOffers(data, modelFolders) {
  const files = new Map();
  const offer = (path) => {
    const url = `/${path.split(/[\\/]/).slice(-2).map(encodeURIComponent).join("/")}`;
    files.set(url, path);
    return `local${url}`;
  };
  const model = modelFolders
    .flatMap((folder) => namesIn(folder).map((name) => join(folder, name)))
    .find((path) => MODEL_NAME.test(basename(path)));
  const offers = {
    photos: caltechPhotos(data, offer) ?? faceApiPhotos(offer),
    set: orlSet(data, offer),
    model: model && offer(model),
  };
  return { offers, files };
}

/** Serves the site in `folder`. `base` is the path that it appears under. */
export function serveDemo(folder, { port, base = "/", data = sharedFolder, modelFolders } = {}) {
  const find = () => findOffers(data, modelFolders ?? [root, at("models"), join(data, "models")]);
  let found = find();
  const local = (request, response) => {
    if (request.url === "/offers.json") {
      // A model that is put in place later shows up on the next reload.
      found = find();
      return response.writeHead(200, { "content-type": "application/json" }).end(JSON.stringify(found.offers));
    }
    const path = found.files.get(request.url);
    if (path) pipeline(createReadStream(path), response, () => {});
    else response.writeHead(404).end();
  };

  // A <meta> policy does not reach workers, so the same one is also sent as a header.
  const [, policy] = /content="(default-src[^"]+)"/.exec(readFileSync(join(folder, "index.html"), "utf8"));
  const setHeaders = (response) => response.setHeader("content-security-policy", `${policy}; frame-ancestors 'none'`);
  return serve({ [base]: sirv(folder, { dev: true, etag: true, setHeaders }), [`${base}local/`]: local }, port);
}
