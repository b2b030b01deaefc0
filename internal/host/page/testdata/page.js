// Games for the browser alone.
/* global box, loop, note */
const canvas = document.querySelector("canvas");

({
  async storage() {
    note(localStorage.length, sessionStorage.length, document.cookie.length, window.name.length, (await indexedDB.databases()).length);
    const store = () => (localStorage.a = sessionStorage.a = window.name = document.cookie = "a=1");
    store();
    addEventListener("pagehide", store);
    indexedDB.open("saves").onsuccess = () => loop(() => {});
  },
  pointer() {
    for (const type of ["pointerdown", "mousedown", "pointermove", "mousemove", "pointerup", "mouseup", "click"]) {
      canvas.addEventListener(type, (e) => note(e.type, e.clientX, e.clientY, e.offsetX, e.offsetY, e.buttons, e.replayId));
    }
    canvas.addEventListener("pointerdown", (e) => canvas.setPointerCapture(e.pointerId));
    loop(() => {});
  },
  focus() {
    canvas.tabIndex = 0;
    canvas.focus();
    for (const type of ["keydown", "keypress"]) document.addEventListener(type, (e) => note(e.type, e.target.localName, e.keyCode, e.repeat));
    loop(() => {});
  },
  css() {
    for (const type of ["animationstart", "animationiteration", "animationend", "transitionend"]) {
      box.addEventListener(type, () => note(type, performance.now()));
    }
    getComputedStyle(box).opacity;
    box.className = "sliding fading";
    loop(() => note(getComputedStyle(box).marginLeft, getComputedStyle(box).opacity));
  },
  webAnimation() {
    const animation = box.animate({ width: ["0px", "100px"] }, { duration: 100, fill: "forwards" });
    animation.finished.then(() => note("finished", performance.now()));
    animation.onfinish = () => note("onfinish");
    loop((now) => {
      note(getComputedStyle(box).width, animation.playState);
      if (now === 20) animation.pause();
      if (now === 60) animation.play();
    });
  },
  // The server answers the later requests first.
  loads() {
    const done = (what) => () => note(what, performance.now());
    const image = Object.assign(new Image(), { src: "/delay/120/a.svg", onload: done("image") });
    note(image.complete);
    fetch("/delay/80/b.txt").then((response) => response.text()).then(done("fetch"));
    const request = Object.assign(new XMLHttpRequest(), { onload: done("xhr") });
    request.open("GET", "/delay/40/c.txt");
    request.send();
    Object.assign(new Image(), { src: "/missing.png", onerror: done("missing") });
    for (const src of ["/delay/60/d.js", "/delay/0/e.js"]) document.head.append(Object.assign(document.createElement("script"), { src, async: true }));
    onload = () => {
      note("window");
      import("/delay/150/f.js").then(() => (globalThis.imported = true));
      loop(() => {});
    };
  },
  paint() {
    const pen = canvas.getContext("2d", { alpha: replay.params.kind !== "opaque" });
    loop((now) => {
      pen.fillStyle = now < 20 ? "#ff0000" : "#0000ff";
      pen.fillRect(1, 0, 1, 1);
      replay.sprite(7, now, 1);
    });
  },
  // It never clears the whole canvas, and from 20 ms it does not draw.
  webgl() {
    const gl = canvas.getContext(replay.params.kind, { antialias: false });
    gl.enable(gl.SCISSOR_TEST);
    gl.clearColor(1, 0, 0, 1);
    loop((now) => {
      if (now >= 20) return;
      gl.scissor(now / 10, 1, 1, 1);
      gl.clear(gl.COLOR_BUFFER_BIT);
    });
  },
  untouched() {
    if (replay.params.kind) canvas.getContext(replay.params.kind);
    loop(() => {});
  },
  leaves() {
    loop((now) => now >= 20 && location.reload());
  },
})[replay.params.game]?.();
