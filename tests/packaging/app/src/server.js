import { scenario } from "./scenario.js";

scenario((name) => `public/photos/${name}`, { assets: process.argv[2] }).then((outcome) => {
  console.log(JSON.stringify(outcome));
});
