// Runs once when the page is ready, and reports each step of Arcade physics as a tick.
(() => {
  const { replay, body } = /** @type {any} */ (globalThis);
  replay.state = () => ({ x: body.x, y: body.y, vx: body.velocity.x, vy: body.velocity.y });
  body.world.on("worldstep", replay.tick);
})();
