import { scenario } from "../../src/scenario.js";

export async function GET() {
  return Response.json(await scenario((name) => `public/photos/${name}`));
}
