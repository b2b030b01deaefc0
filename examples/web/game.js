// Catch: the arrow keys move the paddle, and a click turns the ball. Open game.html to play.
//
// Under replay the clocks are replay's and the probe is there. In a plain browser each probe?.
// call does nothing.
(() => {
  const probe = /** @type {any} */ (globalThis).replay;
  const STEP = 20; // milliseconds: 50 ticks a second
  const [WIDTH, HEIGHT] = [320, 240];

  // All that decides the future. The rest belongs to the loop.
  const world = {
    paddle: { x: 140, left: false, right: false },
    ball: { x: 40 + Math.floor(Math.random() * 200), y: 120, vx: 3, vy: 4 },
    score: 0,
  };
  let previous = structuredClone(world);

  /** @type {(Event & {replayId?: number})[]} */
  const queue = [];
  for (const type of ["keydown", "keyup", "pointerdown"]) addEventListener(type, (event) => queue.push(event));

  /** @param {Event} event */
  function apply(event) {
    const { paddle, ball } = world;
    if (event instanceof PointerEvent) ball.vx = event.offsetX < ball.x ? -3 : 3;
    if (!(event instanceof KeyboardEvent)) return;
    if (event.code === "ArrowLeft") paddle.left = event.type === "keydown";
    if (event.code === "ArrowRight") paddle.right = event.type === "keydown";
  }

  /** @param {number} end the clock's reading at the end of this tick */
  function tick(end) {
    previous = structuredClone(world);
    // An input goes to the tick during which it happened, whichever frame brought it.
    while (queue.length > 0 && queue[0].timeStamp < end) {
      const [event] = queue.splice(0, 1);
      probe?.used(event.replayId);
      apply(event);
    }
    const { paddle, ball } = world;
    paddle.x = Math.max(0, Math.min(WIDTH - 40, paddle.x + 5 * (Number(paddle.right) - Number(paddle.left))));
    ball.x += ball.vx;
    ball.y += ball.vy;
    if (ball.x <= 0 || ball.x >= WIDTH - 8) ball.vx = ball.x <= 0 ? 3 : -3;
    if (ball.y <= 0) ball.vy = 4;
    if (ball.y >= HEIGHT - 20) {
      const caught = ball.x + 8 > paddle.x && ball.x < paddle.x + 40;
      ball.vy = -4;
      world.score = caught ? world.score + 1 : 0;
      probe?.event(caught ? "catch" : "miss");
    }
    probe?.tick();
  }

  const pen = /** @type {CanvasRenderingContext2D} */ (document.querySelector("canvas")?.getContext("2d"));

  /**
   * Blends the last two ticks, and changes nothing.
   * @param {number} alpha
   */
  function draw(alpha) {
    const blend = (/** @type {number} */ from, /** @type {number} */ to) => from + (to - from) * alpha;
    const paddleX = blend(previous.paddle.x, world.paddle.x);
    const [ballX, ballY] = [blend(previous.ball.x, world.ball.x), blend(previous.ball.y, world.ball.y)];
    probe?.alpha(alpha);
    probe?.sprite("paddle", paddleX, HEIGHT - 12);
    probe?.sprite("ball", ballX, ballY);

    // Whole pixels and no text, so the pictures are the same on every machine.
    pen.fillStyle = "#16181d";
    pen.fillRect(0, 0, WIDTH, HEIGHT);
    pen.fillStyle = "#7fd1b9";
    pen.fillRect(Math.round(paddleX), HEIGHT - 12, 40, 6);
    for (let i = 0; i < world.score; i++) pen.fillRect(6 + 8 * i, 6, 5, 5);
    pen.fillStyle = "#ffb454";
    pen.fillRect(Math.round(ballX), Math.round(ballY), 8, 8);
  }

  /** @type {number | undefined} the clock's reading at the last tick */
  let ticked;

  /** @param {number} now */
  function frame(now) {
    ticked ??= now;
    while (now - ticked >= STEP) tick((ticked += STEP));
    draw((now - ticked) / STEP);
    requestAnimationFrame(frame);
  }

  if (probe) {
    probe.state = () => world;
    probe.reportsUsed = true;
  }
  requestAnimationFrame(frame);
})();
