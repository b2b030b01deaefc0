// A pile of boxes and a ball on matter-js, paced by the engine's own Runner.
import Matter from "matter-js";
import { serve } from "./serve.mjs";

const { Bodies, Body, Common, Composite, Engine, Events, Runner } = Matter;

await serve((seed) => {
  const engine = Engine.create();
  const runner = Runner.create();
  const ball = Bodies.circle(200, 300 - 20 * (seed % 5), 20, { restitution: 0.8 });
  const boxes = [1, 2, 3, 4, 5].map((n) => Bodies.rectangle(400 + 2 * n, 580 - 44 * n, 40, 40));
  Composite.add(engine.world, [Bodies.rectangle(400, 600, 2000, 40, { isStatic: true }), ball, ...boxes]);

  const state = () => ({
    bodies: [ball, ...boxes].map((body) => ({
      position: { ...body.position },
      angle: body.angle,
      velocity: { ...body.velocity },
      spin: body.angularVelocity,
    })),
  });

  /** @type {import("./serve.mjs").Input[]} */
  const queue = [];
  /** @type {import("./serve.mjs").Tick[]} */
  const ticks = [];
  Events.on(runner, "beforeUpdate", () => queue.forEach(() => Body.setVelocity(ball, { x: 9, y: -4 })));
  Events.on(runner, "afterUpdate", () => ticks.push({ state: state(), used: queue.splice(0).map((kick) => kick.id) }));

  return {
    rate: "60",
    state,
    frame(ms, inputs) {
      queue.push(...inputs);
      // The Runner puts ticks off when the real clock says that the frame is over budget, so a
      // busy machine would change the run. Give it the harness's clock instead.
      Common.now = () => ms;
      Runner.tick(runner, engine, ms);
      return { ticks: ticks.splice(0) };
    },
  };
});
