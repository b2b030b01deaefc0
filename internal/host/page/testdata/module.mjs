// Games for Node alone.
import { readFile } from "node:fs/promises";
import { performance as imported } from "node:perf_hooks";
import { setTimeout as sleep } from "node:timers/promises";

import "./shared.js";

const { note, loop } = globalThis.shared;
export const exported = { x: 1 };

if (replay.params.game === "nodeClocks") {
  const began = process.hrtime();
  setImmediate(() => note("immediate", performance.now())).unref();
  sleep(15).then(() => note("slept", performance.now()));
  loop(() => note(imported.now(), process.hrtime(began), process.hrtime.bigint(), window === globalThis));
}

if (replay.params.game === "awaits") {
  note((await readFile(new URL(import.meta.url), "utf8")).slice(0, 8));
  for (;;) note(await new Promise(requestAnimationFrame));
}
