// One slider: a native range input over the stops' positions, so keyboards and readers work.

import { element } from "./dom.js";

let count = 0;

export class Slider {
  // `on` has move(position), release(byKey) and approach(). Position null is the automatic value.
  constructor(spec, on) {
    const id = `live-slider-${count++}`;
    this.input = element("input", "", { id, type: "range", min: 0, step: 1 });
    this.reading = element("span", "live-reading");
    this.mark = element("span", "live-mark", { title: "Automatic value", hidden: true });
    this.auto = element("button", "live-auto", {
      type: "button",
      textContent: "Auto",
      title: "Return to the automatic value",
      ariaLabel: `${spec.label}: automatic value`,
      hidden: !spec.hasAutomatic,
    });
    const help = element("span", "live-help", { textContent: "?", tabIndex: 0, hidden: !spec.help }, [
      element("span", "", { id: `${id}-help`, textContent: spec.help, role: "tooltip" }),
    ]);
    this.node = element("div", "live-slider", {}, [
      element("div", "live-heading", {}, [
        element("label", "", { htmlFor: id, textContent: spec.label }),
        help,
        this.auto,
      ]),
      this.reading,
      element("div", "live-track", {}, [this.mark, this.input]),
    ]);
    this.node.dataset.slider = spec.name;
    this.input.setAttribute("aria-describedby", `${id}-help`);
    if (spec.colour) this.node.style.setProperty("--accent", spec.colour);

    this.input.oninput = () => on.move(this.input.valueAsNumber);
    this.input.onkeydown = this.input.onpointerdown = (event) => {
      this.byKey = "key" in event;
    };
    this.input.onchange = () => on.release(this.byKey);
    this.input.onfocus = this.node.onpointerenter = on.approach;
    this.auto.onclick = () => {
      on.move(null);
      on.release();
    };
  }

  setStops(stops) {
    this.stops = stops;
    this.input.max = stops.length - 1;
  }

  setPosition(position) {
    this.direction = Math.sign(position - this.position) || this.direction || 0;
    this.position = position;
    this.auto.ariaPressed = position === null;
    if (position !== null) this.input.value = position;
  }

  // Shows the reading that came with the frame on screen.
  show({ text, mark }) {
    this.reading.textContent = this.input.ariaValueText = text;
    this.mark.hidden = mark === null;
    this.mark.style.setProperty("--at", mark / this.input.max);
    if (this.position === null) this.input.value = mark;
  }

  nearest(value) {
    const distances = this.stops.map((stop) => Math.abs(stop - value));
    return distances.indexOf(Math.min(...distances));
  }
}
