// Reads key and pointer inputs as the fields of DOM events.
"use strict";

/** An error of the scenario, for which the game is not to blame. */
class Misuse extends Error {}

/** @type {Map<string, [key: string, code: string, keyCode: number, shifted?: boolean]>} */
const KEYS = new Map([
  ["left", ["ArrowLeft", "ArrowLeft", 37]],
  ["up", ["ArrowUp", "ArrowUp", 38]],
  ["right", ["ArrowRight", "ArrowRight", 39]],
  ["down", ["ArrowDown", "ArrowDown", 40]],
  ["space", [" ", "Space", 32]],
  [" ", [" ", "Space", 32]],
  ["enter", ["Enter", "Enter", 13]],
  ["escape", ["Escape", "Escape", 27]],
  ["tab", ["Tab", "Tab", 9]],
]);

/** @type {[plainAndShifted: string, code: string, keyCode: number][]} */
const CAPS = [
  [";:", "Semicolon", 186],
  ["=+", "Equal", 187],
  [",<", "Comma", 188],
  ["-_", "Minus", 189],
  [".>", "Period", 190],
  ["/?", "Slash", 191],
  ["`~", "Backquote", 192],
  ["[{", "BracketLeft", 219],
  ["\\|", "Backslash", 220],
  ["]}", "BracketRight", 221],
  ["'\"", "Quote", 222],
];
[...")!@#$%^&*("].forEach((sign, digit) => CAPS.push([digit + sign, `Digit${digit}`, 48 + digit]));
[..."ABCDEFGHIJKLMNOPQRSTUVWXYZ"].forEach((letter, i) => CAPS.push([letter.toLowerCase() + letter, `Key${letter}`, 65 + i]));
for (const [[plain, shifted], code, keyCode] of CAPS) {
  KEYS.set(plain, [plain, code, keyCode]).set(shifted, [shifted, code, keyCode, true]);
}

/** @typedef {{key: string, code: string, keyCode: number, which: number, shiftKey: boolean}} Key */
/** @typedef {{action: string, key: Key} | {action: string, x: number, y: number}} Gesture */

/**
 * @param {string} name
 * @returns {Key | undefined}
 */
function findKey(name) {
  const single = [...name].length === 1;
  const found = single ? (KEYS.get(name) ?? [name, "", 0]) : KEYS.get(name.toLowerCase());
  return found && { key: found[0], code: found[1], keyCode: found[2], which: found[2], shiftKey: found[3] ?? false };
}

/**
 * @param {import("./probe.cjs").Input} input
 * @returns {Gesture}
 */
function readGesture({ name, args }) {
  const refuse = (/** @type {string} */ why) => new Misuse(`input "${[name, ...args].join(" ")}" ${why}`);
  const action = args.at(-1)?.toLowerCase() ?? "";
  switch (name.toLowerCase()) {
    case "key": {
      if (args.length !== 2 || !["down", "up"].includes(action)) throw refuse("is no key event; write key NAME down|up");
      const key = findKey(args[0]);
      if (!key) throw refuse("names no key; write one character, or left, right, up, down, space, enter, escape or tab");
      return { action, key };
    }
    case "pointer": {
      const [x, y] = args.map(Number);
      if (args.length === 3 && Number.isFinite(x + y) && ["down", "up", "move"].includes(action)) return { action, x, y };
      throw refuse("is no pointer event; write pointer X Y down|up|move");
    }
  }
  throw refuse("has nowhere to go: only key and pointer become events; set replay.onInput to take others");
}

module.exports = { Misuse, readGesture };
