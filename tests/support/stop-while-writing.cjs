// Preloaded into the command line: sends it $STOP_SIGNAL once a draft is written, before that is renamed.
const fs = require("node:fs");

const { fsync } = fs;
fs.fsync = (file, done) => {
  process.kill(process.pid, process.env.STOP_SIGNAL);
  setTimeout(() => fsync(file, done), 500);
};
require("node:module").syncBuiltinESMExports();
