// Changes built-in objects.
"use strict";

/**
 * Sets properties, even those that have only a getter.
 * @param {object} target
 * @param {Record<string, unknown>} values
 */
function override(target, values) {
  for (const [name, value] of Object.entries(values)) {
    Object.defineProperty(target, name, { value, writable: true, configurable: true });
  }
}

/**
 * Calls after once a method has returned, with its object, result and arguments.
 * @param {any} owner
 * @param {string} name
 * @param {(self: any, result: any, args: any[]) => void} after
 */
function afterCall(owner, name, after) {
  const real = owner[name];
  override(owner, {
    /** @param {unknown[]} args */
    [name](...args) {
      const result = real.apply(this, args);
      after(this, result, args);
      return result;
    },
  });
}

module.exports = { afterCall, override };
