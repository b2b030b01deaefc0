// The virtual clock: every way to read the time or wait for it that browsers and Node share.
"use strict";

const { override } = require("./patch.cjs");

/** What Date reads when performance.now() is 0: noon UTC on 1 January 2025. */
const EPOCH_MS = Date.UTC(2025, 0, 1, 12);

/**
 * @typedef {object} Timer
 * @property {number} due in nanoseconds
 * @property {number} period 0 if it fires once
 * @property {() => void} fire
 */

class Clock {
  /** @param {number} origin in nanoseconds */
  constructor(origin) {
    this.ns = origin;
    this.lastId = 0;
    /** @type {Map<number, Timer>} */
    this.timers = new Map();
    /** @type {Map<number, (now: number) => void>} */
    this.requests = new Map();
  }

  get ms() {
    return this.ns / 1e6;
  }

  /** Whether a frame would run nothing. */
  get idle() {
    return this.timers.size === 0 && this.requests.size === 0;
  }

  /**
   * Both hosts cut a delay to whole milliseconds, so 1000 / 60 is 16.
   * @param {() => void} fire
   * @param {unknown} delay
   * @param {boolean} repeats
   * @param {number} [id] of a timer to set again
   */
  setTimer(fire, delay, repeats, id = ++this.lastId) {
    const wait = Math.max(Number(delay) | 0, repeats ? 1 : 0) * 1e6;
    this.timers.set(id, { due: this.ns + wait, period: repeats ? wait : 0, fire });
    return id;
  }

  /**
   * Yields each timer that is due now, once. A timer that they set waits for the next frame.
   * @returns {Generator<() => void>}
   */
  *dueTimers() {
    const due = [...this.timers].filter(([, timer]) => timer.due <= this.ns);
    for (const [id, timer] of due.sort((a, b) => a[1].due - b[1].due)) {
      if (this.timers.get(id) !== timer) continue;
      if (timer.period === 0) this.timers.delete(id);
      else timer.due = this.ns - ((this.ns - timer.due) % timer.period) + timer.period;
      yield timer.fire;
    }
  }

  /**
   * Yields the animation callbacks that were requested before the first of them runs.
   * @returns {Generator<() => void>}
   */
  *dueRequests() {
    for (const [id, callback] of [...this.requests]) {
      if (this.requests.delete(id)) yield () => callback(this.ms);
    }
  }
}

/** @param {Clock} clock */
function replaceClocks(clock) {
  /** @param {boolean} repeats */
  const setter =
    (repeats) =>
    (/** @type {unknown} */ handler, /** @type {unknown} */ delay, /** @type {unknown[]} */ ...args) => {
      const fire = typeof handler === "function" ? () => handler.apply(globalThis, args) : () => (0, eval)(String(handler));
      return clock.setTimer(fire, delay, repeats);
    };
  const clear = (/** @type {unknown} */ id) => void clock.timers.delete(Number(id));
  override(globalThis, {
    setTimeout: setter(false),
    setInterval: setter(true),
    clearTimeout: clear,
    clearInterval: clear,
    requestAnimationFrame(/** @type {(now: number) => void} */ callback) {
      if (typeof callback !== "function") throw new TypeError("requestAnimationFrame needs a function");
      clock.requests.set(++clock.lastId, callback);
      return clock.lastId;
    },
    cancelAnimationFrame: (/** @type {number} */ id) => void clock.requests.delete(id),
  });
  override(Object.getPrototypeOf(performance), { now: () => clock.ms, timeOrigin: EPOCH_MS });
  replaceDate(() => EPOCH_MS + Math.floor(clock.ms));
  stampEvents(clock);
}

/** @param {() => number} now */
function replaceDate(now) {
  const Real = Date;
  const Virtual = new Proxy(Real, {
    apply: () => new Real(now()).toString(),
    construct: (target, args, newTarget) => Reflect.construct(target, args.length > 0 ? args : [now()], newTarget),
  });
  override(Real, { now });
  override(Real.prototype, { constructor: Virtual });
  override(globalThis, { Date: Virtual });
}

/**
 * An event's creation cannot be watched, so it takes the time at which it is first asked for it.
 * @param {Clock} clock
 */
function stampEvents(clock) {
  Object.defineProperty(Event.prototype, "timeStamp", {
    configurable: true,
    get() {
      override(this, { timeStamp: clock.ms });
      return clock.ms;
    },
  });
}

module.exports = { Clock, replaceClocks };
