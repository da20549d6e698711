import assert from "node:assert/strict";
import { once } from "node:events";
import { readdirSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import { after, test } from "node:test";
import { serve } from "../../scripts/lib/server.mjs";
import { workspace } from "../support/cli.mjs";
import { needsData, shared } from "../support/data.mjs";

const FILE = "face_recognition_sface_2021dec_int8bq.onnx";
const LENGTH = 10_667_852;
let downloads = 0;
const server = await serve({
  [`/good/${FILE}`](_request, response) {
    downloads++;
    response.end(readFileSync(shared("models", FILE)));
  },
  "/models/": shared("models"),
  "/moved/": (_request, response) => response.writeHead(302, { location: `/good/${FILE}` }).end(),
  "/other/": (_request, response) => response.end(Buffer.alloc(LENGTH)),
  "/long/": (_request, response) => response.end(Buffer.alloc(LENGTH + 1)),
  "/page/": (_request, response) => response.end("<!doctype html>"),
  "/dropped/": (_request, response) =>
    response.writeHead(200, { "content-length": LENGTH }).write(Buffer.alloc(1000), () => response.destroy()),
});
after(server.close);

test("model downloads through a redirect, once, and replaces a damaged copy", needsData, async (t) => {
  const { path, write, run } = workspace(t);
  const args = ["model", "sface", "new/folder", "--mirror", `${server.url}moved`];
  const isWhole = () => readFileSync(path("new/folder/sface.onnx")).equals(readFileSync(shared("models", FILE)));
  const { code, stdout } = await run(args);
  assert.deepEqual([code, path(stdout.trim()), isWhole()], [0, path("new/folder/sface.onnx"), true]);
  assert.match((await run(args)).stderr, /already there/);
  assert.equal(downloads, 1);

  write("new/folder/sface.onnx", "half");
  await run([...args.slice(0, -1), `${server.url}good/${FILE}`]);
  assert.deepEqual([isWhole(), readdirSync(path("new/folder"))], [true, ["sface.onnx"]]);
});

test("a wrong or broken download names its cause and leaves the folder as it was", async (t) => {
  const { path, write, run } = workspace(t);
  write("models/sface.onnx", "earlier");
  for (const [mirror, cause] of Object.entries({
    other: /sha256 is \w{64}, not fb143eea/,
    long: /more than 10667852 bytes/,
    page: /15 of 10667852 bytes/,
    dropped: /closed/,
    missing: /status 404/,
  })) {
    const { code, stdout, stderr } = await run(["model", "sface", "--mirror", `${server.url}${mirror}/`]);
    assert.deepEqual([code, stdout], [3, ""]);
    assert.match(stderr, cause);
    assert.ok(stderr.includes(`${server.url}${mirror}/${FILE}`));
    assert.deepEqual(
      [readdirSync(path("models")), readFileSync(path("models/sface.onnx"), "utf8")],
      [["sface.onnx"], "earlier"],
    );
  }
});

test("an unknown model or a mirror that is no web address is a usage error", async (t) => {
  const { run } = workspace(t);
  const unknown = await run(["model", "constructor", "--mirror", server.url]);
  assert.equal(unknown.code, 2);
  assert.match(unknown.stderr, /sface/);
  assert.equal((await run(["model", "sface", "--mirror", "some/folder"])).code, 2);
});

test("model also downloads YuNet, and says which option takes it", needsData, async (t) => {
  const { code, stdout, stderr } = await workspace(t).run(["model", "yunet", "--mirror", `${server.url}models`]);
  assert.deepEqual([code, stdout], [0, "models/yunet.onnx\n"]);
  assert.match(stderr, /detector: \{ preset: "yunet"/);
});

test("model goes through HTTPS_PROXY, to a fixed revision", async (t) => {
  const asked = [];
  const proxy = createServer().on("connect", (request, socket) => {
    asked.push(request.url);
    socket.end("HTTP/1.1 403 Forbidden\r\n\r\n");
  });
  await once(proxy.listen(0, "127.0.0.1"), "listening");
  t.after(() => proxy.close());
  const env = { HTTPS_PROXY: `http://127.0.0.1:${proxy.address().port}`, https_proxy: undefined };
  const { code, stderr } = await workspace(t).run(["model", "sface"], env);
  assert.deepEqual([code, asked[0]], [3, "huggingface.co:443"]);
  assert.match(stderr, /resolve\/[0-9a-f]{40}\//);
});
