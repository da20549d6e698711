"use client";
// A client component is also rendered on the server, so this import runs there too.
import "../src/page.js";

export default function Page() {
  return <p>An app that uses ownface</p>;
}
