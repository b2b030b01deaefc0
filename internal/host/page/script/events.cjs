// Turns inputs into the DOM events that a keyboard and a mouse would cause.
"use strict";

const { override } = require("./patch.cjs");

/** @typedef {Record<string, number>} Stamp */

const BUBBLING = { bubbles: true, cancelable: true, composed: true, view: window };

/**
 * The fields are set on the event too, since constructors round some and ignore others.
 * @param {EventTarget} target
 * @param {new (type: string, init: object) => Event} Kind
 * @param {string} type
 * @param {Record<string, unknown>} fields
 * @returns {boolean} false if a listener prevented the default
 */
function dispatch(target, Kind, type, fields) {
  const event = new Kind(type, { ...BUBBLING, ...fields });
  override(event, fields);
  return target.dispatchEvent(event);
}

function focused() {
  let element = document.activeElement ?? document.documentElement;
  while (element.shadowRoot?.activeElement) element = element.shadowRoot.activeElement;
  return element;
}

function keyboard() {
  const held = new Set();
  /** @type {(action: string, key: import("./input.cjs").Key, stamp: Stamp) => (() => void)[]} */
  return (action, key, stamp) => {
    const fields = { ...key, ...stamp, repeat: action === "down" && held.has(key.code) };
    if (action === "up") {
      held.delete(key.code);
      return [() => dispatch(focused(), KeyboardEvent, "keyup", fields)];
    }
    held.add(key.code);
    const charCode = key.key === "Enter" ? 13 : [...key.key].length === 1 && key.key.codePointAt(0);
    let allowed = false;
    return [
      () => (allowed = dispatch(focused(), KeyboardEvent, "keydown", fields)),
      () => allowed && charCode && dispatch(focused(), KeyboardEvent, "keypress", { ...fields, charCode, keyCode: charCode, which: charCode }),
    ];
  };
}

/**
 * Finds a pixel of the canvas in the viewport, however CSS has placed and scaled it.
 * @param {HTMLCanvasElement | undefined} canvas
 * @param {number} x
 * @param {number} y
 */
function toViewport(canvas, x, y) {
  if (!canvas?.offsetWidth || !canvas.offsetHeight) return [x, y];
  const box = canvas.getBoundingClientRect();
  const style = getComputedStyle(canvas);
  const inset = (/** @type {string} */ side) =>
    parseFloat(style.getPropertyValue(`border-${side}-width`)) + parseFloat(style.getPropertyValue(`padding-${side}`));
  const [left, top] = [inset("left"), inset("top")];
  const [width, height] = [box.width - left - inset("right"), box.height - top - inset("bottom")];
  return [box.left + left + (x * width) / canvas.width, box.top + top + (y * height) / canvas.height];
}

/** @param {() => HTMLCanvasElement | undefined} findCanvas */
function mouse(findCanvas) {
  /** @type {Element | undefined} what the button went down on, while it is down */
  let pressed;
  /** @type {number[] | undefined} */
  let last;
  let mouseEvents = true; // preventing a pointerdown turns them off until the button is up
  /** @type {(action: string, x: number, y: number, stamp: Stamp) => (() => void)[]} */
  return (action, x, y, stamp) => {
    const canvas = findCanvas();
    const [clientX, clientY] = toViewport(canvas, x, y);
    const target = document.elementFromPoint(clientX, clientY) ?? canvas ?? document.documentElement;
    const clicked = action === "up" && pressed?.contains(target);
    if (action !== "move") pressed = action === "down" ? target : undefined;
    const box = target.getBoundingClientRect();
    const fields = {
      ...stamp,
      ...{ clientX, clientY, x: clientX, y: clientY, screenX: clientX, screenY: clientY },
      ...{ pageX: clientX + scrollX, pageY: clientY + scrollY },
      ...{ offsetX: clientX - box.left - target.clientLeft, offsetY: clientY - box.top - target.clientTop },
      ...{ movementX: clientX - (last?.[0] ?? clientX), movementY: clientY - (last?.[1] ?? clientY) },
      ...{ button: 0, buttons: pressed ? 1 : 0, which: pressed || action === "up" ? 1 : 0 },
    };
    const pointer = { ...fields, pointerId: 1, pointerType: "mouse", isPrimary: true, pressure: pressed ? 0.5 : 0 };
    last = [clientX, clientY];
    return [
      () => {
        const allowed = dispatch(target, PointerEvent, "pointer" + action, { ...pointer, button: action === "move" ? -1 : 0 });
        if (action === "down") mouseEvents = allowed;
      },
      () => {
        const allowed = mouseEvents && dispatch(target, MouseEvent, "mouse" + action, { ...fields, detail: action === "move" ? 0 : 1 });
        const focusable = target.closest("[tabindex], button, input, select, textarea, a[href]");
        if (allowed && action === "down" && focusable instanceof HTMLElement) focusable.focus({ preventScroll: true });
        mouseEvents ||= action === "up";
      },
      () => clicked && dispatch(target, PointerEvent, "click", { ...pointer, detail: 1 }),
    ];
  };
}

/**
 * @param {() => HTMLCanvasElement | undefined} findCanvas
 * @returns {import("./harness.cjs").Platform["events"]}
 */
function domEvents(findCanvas) {
  const [press, point] = [keyboard(), mouse(findCanvas)];
  return (gesture, stamp) =>
    "key" in gesture ? press(gesture.action, gesture.key, stamp) : point(gesture.action, gesture.x, gesture.y, stamp);
}

module.exports = { domEvents };
