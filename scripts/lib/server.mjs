// A static file server on loopback, for the demo, the tests and the benchmarks.
import { once } from "node:events";
import { createServer } from "node:http";
import sirv from "sirv";

/**
 * Serves each route under its path prefix; the longest prefix wins. A route is a folder, or a
 * `(request, response)` handler that sees the path without the prefix.
 */
export async function serve(routes, port = 0) {
  const handlers = Object.entries(routes)
    .sort(([a], [b]) => b.length - a.length)
    .map(([prefix, route]) => [prefix, typeof route === "string" ? sirv(route, { dev: true }) : route]);
  const server = createServer((request, response) => {
    const [prefix, handle] = handlers.find(([prefix]) => request.url.startsWith(prefix)) ?? [];
    // A page on another site can point its own host name at 127.0.0.1; it gets nothing.
    const local = /^(localhost|127\.0\.0\.1)(:\d+)?$/.test(request.headers.host);
    if (!handle || !local) return response.writeHead(404).end();
    request.url = `/${request.url.slice(prefix.length)}`;
    handle(request, response);
  });
  await once(server.listen(port, "127.0.0.1"), "listening");
  return {
    url: `http://127.0.0.1:${server.address().port}/`,
    close() {
      server.closeAllConnections();
      server.close();
    },
  };
}
