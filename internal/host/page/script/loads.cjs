// Makes loading take no virtual time, and end in the order in which it began.
//
// The end of each load is held back from the game. Between frames the queue is drained: the
// harness waits for the first load to arrive, lets the game see it, and goes on to the next.
"use strict";

const { override } = require("./patch.cjs");

const { setTimeout: setRealTimeout, clearTimeout: clearRealTimeout } = globalThis;

/**
 * @typedef {object} Load
 * @property {boolean} unheld it acts on the page as it arrives, as a script does
 * @property {(() => void) | undefined} deliver set once it has arrived
 */

class Loads {
  /**
   * @param {() => Promise<void>} settle waits until promises have settled
   * @param {number} patience real milliseconds for one drain, after which nothing is held any more
   */
  constructor(settle, patience) {
    this.settle = settle;
    this.patience = patience;
    this.holding = true;
    /** @type {Load[]} */
    this.queue = [];
    this.wake = () => {};
  }

  /**
   * Returns a function to call when the load ends, with what tells the game. Its first call counts.
   * @param {boolean} [unheld]
   * @returns {(deliver?: () => void) => void}
   */
  begin(unheld = false) {
    /** @type {Load} */
    const load = { unheld, deliver: undefined };
    if (this.holding) this.queue.push(load);
    return (deliver = () => {}) => {
      if (load.deliver) return;
      load.deliver = deliver;
      if (this.holding) this.wake();
      else deliver();
    };
  }

  /**
   * @template T
   * @param {Promise<T>} promise
   * @returns {Promise<T>}
   */
  hold(promise) {
    const arrive = this.begin();
    return new Promise((resolve, reject) => {
      promise.then(
        (value) => arrive(() => resolve(value)),
        (error) => arrive(() => reject(error)),
      );
    });
  }

  /**
   * Holds the promises of those of the methods that exist.
   * @param {any} owner
   * @param {string[]} names
   */
  holdMethods(owner, ...names) {
    const hold = this.hold.bind(this);
    for (const name of names) {
      const real = owner?.[name];
      if (typeof real !== "function") continue;
      override(owner, {
        /** @param {unknown[]} args */
        [name](...args) {
          // The load that an argument waits for must come first in the queue.
          if (args[0] instanceof Promise) return args[0].then((first) => hold(real.call(this, first, ...args.slice(1))));
          return hold(real.apply(this, args));
        },
      });
    }
  }

  async drain() {
    if (this.queue.length === 0) return;
    const timer = setRealTimeout(() => this.giveUp(), this.patience);
    while (this.queue.length > 0) {
      const { deliver } = this.queue[0];
      if (!deliver || this.queue.some((load) => load.unheld && !load.deliver)) {
        await new Promise((resolve) => (this.wake = () => resolve(undefined)));
      } else {
        this.queue.shift();
        deliver();
      }
      await this.settle();
    }
    clearRealTimeout(timer);
  }

  /** A request that never ends, or a chain of them, must not stop the game. */
  giveUp() {
    this.holding = false;
    for (const load of this.queue.splice(0)) load.deliver?.();
    this.wake();
  }
}

module.exports = { Loads };
