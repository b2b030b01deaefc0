// A ship that the arrow keys steer, with everything that the protocol can offer: inputs, events,
// alpha, pictures, sprites and saves. Each part turns on more checks.
import { createInterface } from "node:readline";

/** @typedef {{id: number, at_ns: number, name: string, args: string[]}} Input */
/** @typedef {{x: number, vx: number, thrust: number}} Ship */
/** @typedef {{origin: number, ticks: number, alpha: number, queue: Input[], before: Ship, ship: Ship}} Game */

const RATE = 50;
const STEP_NS = 1e9 / RATE;
const WIDTH = 64;

/** @type {Game} */
let game;

/**
 * Runs one tick.
 * @param {Ship} ship
 * @param {Input[]} inputs
 * @returns {{state: Ship, events: string[], used: number[]}}
 */
function step({ x, vx, thrust }, inputs) {
  for (const { name, args } of inputs) {
    if (name === "key") thrust = args[1] === "up" ? 0 : args[0] === "left" ? -1 : 1;
  }
  vx = vx * 0.98 + thrust * 0.05;
  const bounced = x + vx < 0 || x + vx > WIDTH - 1;
  if (bounced) vx = -vx;
  return { state: { x: x + vx, vx, thrust }, events: bounced ? ["bounce"] : [], used: inputs.map((i) => i.id) };
}

/**
 * Draws one row of pixels, with the ship blended between its last two positions.
 * @param {number} alpha
 * @returns {object}
 */
function draw(alpha) {
  const x = game.before.x * (1 - alpha) + game.ship.x * alpha;
  const rgba = Buffer.alloc(4 * WIDTH, Uint8Array.of(0, 0, 0, 255));
  rgba.set([255, 255, 255], 4 * Math.round(x));
  // A larger picture would give a "hash", and its pixels only when the request asks for them.
  return { width: WIDTH, height: 1, rgba: rgba.toString("base64"), sprites: [{ id: "ship", x, y: 0 }] };
}

const operations = {
  /** @param {{seed: number, origin_ns: number}} request */
  start({ seed, origin_ns }) {
    const ship = { x: Math.abs(seed) % WIDTH, vx: 0, thrust: 0 };
    game = { origin: origin_ns, ticks: 0, alpha: 0, queue: [], before: ship, ship };
    return { protocol: 1, rate: String(RATE), can: ["used", "draw", "draw_tick", "save"] };
  },
  /** @param {{now_ns: number, inputs: Input[]}} request */
  frame({ now_ns, inputs }) {
    game.queue.push(...inputs);
    const ticks = [];
    for (let end = game.origin + (game.ticks + 1) * STEP_NS; end <= now_ns; end += STEP_NS) {
      // An input goes to the tick in which it happened, whichever frame brought it.
      const due = game.queue.splice(0, game.queue.filter((i) => i.at_ns < end).length);
      const tick = step(game.ship, due);
      game = { ...game, ticks: game.ticks + 1, before: game.ship, ship: tick.state };
      ticks.push(tick);
    }
    game.alpha = ((now_ns - game.origin) % STEP_NS) / STEP_NS;
    return { ticks, alpha: game.alpha };
  },
  state: () => ({ state: game.ship }),
  draw: () => draw(game.alpha),
  draw_tick: () => draw(1),
  save: () => ({ data: JSON.stringify(game) }),
  /** @param {{data: string}} request */
  load({ data }) {
    game = JSON.parse(data);
    return {};
  },
};

for await (const line of createInterface({ input: process.stdin })) {
  const request = JSON.parse(line);
  const operation = operations[/** @type {keyof typeof operations} */ (request.op)];
  console.log("@replay", JSON.stringify(operation(request)));
}
