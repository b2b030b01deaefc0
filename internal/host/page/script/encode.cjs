// Writes a JavaScript value in the JSON form of a state, which docs/state.md describes.
"use strict";

const { stringify } = JSON;
const DOMNode = globalThis.Node;

/**
 * A list or object that is being written.
 * @typedef {object} Open
 * @property {string[] | undefined} keys undefined for a list
 * @property {ArrayLike<unknown>} values
 * @property {number} next
 */

/** @param {number} n */
const encodeNumber = (n) => (Object.is(n, -0) ? "-0" : String(n));

/** @param {unknown} value */
function leftOut(value) {
  if (typeof value === "object") return value === globalThis || (DOMNode !== undefined && value instanceof DOMNode);
  return value === undefined || typeof value === "function" || typeof value === "symbol";
}

/**
 * Returns what stands for an object whose own fields do not show its contents.
 * @param {any} value
 * @returns {unknown}
 */
function standIn(value) {
  if (value instanceof Date) return value.getTime();
  if (value instanceof RegExp) return String(value);
  if (value instanceof Number || value instanceof String || value instanceof Boolean) return value.valueOf();
  return typeof value.toJSON === "function" && Object.keys(value).length === 0 ? value.toJSON() : value;
}

/**
 * @param {Iterable<[string, unknown]>} entries
 * @returns {Open}
 */
function openObject(entries) {
  const [keys, values] = /** @type {[string[], unknown[]]} */ ([[], []]);
  for (const [key, value] of entries) {
    if (leftOut(value)) continue;
    keys.push(key);
    values.push(value);
  }
  if (keys.length === 1 && /^\$+ref$/.test(keys[0])) keys[0] = "$" + keys[0];
  return { keys, values, next: 0 };
}

/**
 * @param {ArrayLike<unknown>} values
 * @returns {Open}
 */
const openList = (values) => ({ keys: undefined, values, next: 0 });

/**
 * A map is an object if its keys can be told apart as text, and otherwise a list of pairs.
 * @param {Map<unknown, unknown>} map
 */
function openMap(map) {
  const named = new Map();
  for (const [key, value] of map) {
    if (Object(key) !== key) named.set(String(key), value);
  }
  return named.size === map.size ? openObject(named) : openList([...map]);
}

/** @param {object} value */
function open(value) {
  if (Array.isArray(value)) return openList(value);
  if (value instanceof Map) return openMap(value);
  if (value instanceof Set) return openList([...value]);
  if (value instanceof ArrayBuffer) return openList(new Uint8Array(value));
  if (value instanceof DataView) return openList(new Uint8Array(value.buffer, value.byteOffset, value.byteLength));
  if (ArrayBuffer.isView(value)) return openList(/** @type {Uint8Array} */ (value));
  return openObject(Object.entries(value));
}

/** @param {unknown} value anything but an object that is kept */
function encodeScalar(value) {
  if (typeof value === "number") return encodeNumber(value);
  if (typeof value === "string") return stringify(value);
  return typeof value === "boolean" || typeof value === "bigint" ? String(value) : "null";
}

/**
 * It keeps its own stack, so a long chain cannot overflow the engine's.
 * @param {unknown} root
 */
function encodeState(root) {
  /** @type {Map<unknown, number>} each list and object, by the count of those opened before it */
  const numbers = new Map();
  /** @type {Open[]} */
  const stack = [];
  let opened = 0;

  /** @param {unknown} value */
  const begin = (value) => {
    if (typeof value !== "object" || value === null || leftOut(value)) return encodeScalar(value);
    if (numbers.has(value)) return `{"$ref":${numbers.get(value)}}`;
    const shown = standIn(value);
    if (typeof shown !== "object" || shown === null) return encodeScalar(shown);
    numbers.set(value, opened++);
    const top = open(shown);
    stack.push(top);
    return top.keys ? "{" : "[";
  };

  let text = begin(root);
  while (stack.length > 0) {
    const top = stack[stack.length - 1];
    if (top.next === top.values.length) {
      text += top.keys ? "}" : "]";
      stack.pop();
      continue;
    }
    if (top.next > 0) text += ",";
    if (top.keys) text += stringify(top.keys[top.next]) + ":";
    text += begin(top.values[top.next++]);
  }
  return text;
}

module.exports = { encodeNumber, encodeState, leftOut };
