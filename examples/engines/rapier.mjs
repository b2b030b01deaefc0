// A pile of boxes and a ball on Rapier. The engine has no loop of its own, so this is the usual
// accumulator of floats.
import RAPIER from "@dimforge/rapier2d-compat";
import { serve } from "./serve.mjs";

const STEP_MS = 1000 / 60;
const MAX_TICKS = 8; // in one frame; the rest of a longer gap is dropped

await RAPIER.init();
await serve((seed, originMs) => {
  const world = new RAPIER.World({ x: 0, y: -9.81 });
  world.timestep = STEP_MS / 1000;
  world.createCollider(RAPIER.ColliderDesc.cuboid(20, 0.5));

  /**
   * @param {RAPIER.ColliderDesc} shape
   * @param {number} x
   * @param {number} y
   * @returns {RAPIER.RigidBody}
   */
  function add(shape, x, y) {
    const body = world.createRigidBody(RAPIER.RigidBodyDesc.dynamic().setTranslation(x, y));
    world.createCollider(shape, body);
    return body;
  }
  const boxes = [1, 2, 3, 4, 5].map((y) => add(RAPIER.ColliderDesc.cuboid(0.5, 0.5), 0.05 * y, 1.1 * y));
  const ball = add(RAPIER.ColliderDesc.ball(0.5).setRestitution(0.8), -4, 2 + (seed % 5));

  const state = () => ({
    bodies: [ball, ...boxes].map((body) => ({
      position: body.translation(),
      angle: body.rotation(),
      velocity: body.linvel(),
      spin: body.angvel(),
    })),
  });

  let last = originMs;
  let accumulator = 0;
  /** @type {import("./serve.mjs").Input[]} */
  const queue = [];
  return {
    rate: "60",
    state,
    close: () => world.free(),
    frame(ms, inputs) {
      queue.push(...inputs);
      accumulator += Math.min(ms - last, MAX_TICKS * STEP_MS);
      last = ms;
      const ticks = [];
      for (; accumulator >= STEP_MS; accumulator -= STEP_MS) {
        const kicks = queue.splice(0);
        kicks.forEach(() => ball.applyImpulse({ x: 6, y: 2 }, true));
        world.step();
        ticks.push({ state: state(), used: kicks.map((kick) => kick.id) });
      }
      return { ticks, alpha: accumulator / STEP_MS };
    },
  };
});
