// Handles over the chart's points: buttons that a pointer drags and the arrow keys move.
// The points themselves are drawn by the frames. A position is a flat list: x, y, x, y, …

import { element } from "./dom.js";

const STEPS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] };
const HINT =
  "Drag a point, or click the chart to add one. With the keyboard: Tab to a point, move it with " +
  "the arrow keys (Shift for long steps), and remove it with Delete.";

export class Points {
  #handles = [];
  #position = [];

  // `on` has move(position) and release(byKey), as for a slider.
  constructor(spec, plot, on) {
    Object.assign(this, { spec, plot, on });
    this.layer = element("div", "live-points");
    this.layer.onpointerdown = (event) => this.#grab(event);
    this.layer.onclick = (event) => event.target === this.layer && this.#add(this.#under(event));
    const button = (textContent, onclick) =>
      element("button", "", { type: "button", textContent, onclick });
    this.adder = button("Add a point", () => this.#add(this.#vacancy()));
    this.node = element("div", "live-point-tools", {}, [
      this.adder,
      button("Start again", () => this.#commit(spec.start)),
      element("p", "", { textContent: HINT }),
    ]);
    plot.node.append(this.layer);
  }

  setPosition(position) {
    this.#position = position;
    const count = position.length / 2;
    for (const handle of this.#handles.splice(count)) handle.remove();
    while (this.#handles.length < count) this.#handles.push(this.#handle(this.#handles.length));
    this.adder.disabled = count >= this.spec.most;
    this.place();
  }

  // Lays the handles over the axes, which move when the chart is resized.
  place() {
    const [across, up] = this.plot.axes;
    if (!across) return;
    const [left, top, width, height] = [across._offset, up._offset, across._length, up._length];
    this.layer.style.cssText = `left:${left}px;top:${top}px;width:${width}px;height:${height}px`;
    this.#handles.forEach((handle, i) => {
      const [x, y] = this.#point(i);
      handle.style.cssText = `left:${across.c2p(x)}px;top:${up.c2p(y)}px`;
      handle.ariaLabel = `Point ${i + 1}, at x ${x} and y ${y}`;
    });
  }

  #handle(i) {
    const handle = element("button", "live-point", { type: "button" });
    handle.onkeydown = (event) => {
      if (event.key in STEPS) {
        const share = event.shiftKey ? 0.1 : 0.01;
        const step = this.spec.box.map(([low, high], k) => STEPS[event.key][k] * share * (high - low));
        this.#put(i, this.#point(i).map((value, k) => value + step[k]));
        this.on.release(true);
      } else if (["Delete", "Backspace"].includes(event.key)) {
        if (this.#handles.length > this.spec.fewest) this.#commit(this.#position.toSpliced(2 * i, 2));
        (this.#handles[i] ?? this.#handles.at(-1)).focus();
      } else return;
      event.preventDefault();
    };
    this.layer.append(handle);
    return handle;
  }

  #grab({ target: handle, pointerId, button }) {
    const i = this.#handles.indexOf(handle);
    if (i < 0 || button) return;
    handle.setPointerCapture(pointerId);
    handle.onpointermove = (event) => this.#put(i, this.#under(event));
    handle.onlostpointercapture = () => {
      handle.onpointermove = null;
      this.on.release(false);
    };
  }

  #add(point) {
    if (this.adder.disabled) return;
    this.#put(this.#handles.length, point);
    this.on.release(false);
    this.#handles.at(-1).focus();
  }

  #put(i, point) {
    const inside = this.spec.box.map(([low, high], k) =>
      Number(Math.min(Math.max(point[k], low), high).toFixed(this.spec.decimals)),
    );
    this.on.move(this.#position.toSpliced(2 * i, 2, ...inside));
  }

  #commit(position) {
    this.on.move(position);
    this.on.release(false);
  }

  #point(i) {
    return this.#position.slice(2 * i, 2 * i + 2);
  }

  #under({ clientX, clientY }) {
    const [[across, up], { left, top }] = [this.plot.axes, this.layer.getBoundingClientRect()];
    return [across.p2c(clientX - left), up.p2c(clientY - top)];
  }

  // A place along the top for a point added by its button, clear of the last one added so.
  #vacancy() {
    const shares = [0.1 + ((0.04 * this.#handles.length) % 0.8), 0.85];
    return this.spec.box.map(([low, high], k) => low + shares[k] * (high - low));
  }
}
