// The protocol's side of a world, shared by both engines.
import { createInterface } from "node:readline";

/** @typedef {{id: number, at_ns: number, name: string, args: string[]}} Input */
/** @typedef {{state: unknown, used: number[]}} Tick */
/**
 * @typedef {object} World
 * @property {string} rate
 * @property {(ms: number, inputs: Input[]) => {ticks: Tick[], alpha?: number}} frame
 *   runs a frame; ms is the host clock, as requestAnimationFrame gives it
 * @property {() => unknown} state
 * @property {() => void} [close]
 */

/**
 * Answers requests until the input ends.
 * @param {(seed: number, originMs: number) => World} create makes a new world
 * @returns {Promise<void>}
 */
export async function serve(create) {
  /** @type {World | undefined} */
  let world;
  for await (const line of createInterface({ input: process.stdin })) {
    const request = JSON.parse(line);
    let reply;
    if (request.op === "start") {
      world?.close?.();
      world = create(request.seed, request.origin_ns / 1e6);
      reply = { protocol: 1, rate: world.rate, can: ["used"] };
    } else if (request.op === "frame") {
      reply = world?.frame(request.now_ns / 1e6, request.inputs);
    } else {
      reply = { state: world?.state() };
    }
    console.log("@replay", JSON.stringify(reply));
  }
}
