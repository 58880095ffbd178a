// The live chart: ties the sliders, the frames and the plot together.
//
// `positions` is where the sliders are. `sync` draws that frame if it is known and asks for it if
// not; with nothing to wait for, it asks for the frames along the slider under the user's hand.

import { beside, element, load } from "./dom.js";
import { Frames } from "./frames.js";
import { Plot } from "./plot.js";
import { Points } from "./points.js";
import { Slider } from "./slider.js";

await load("link", { rel: "stylesheet", href: beside("chart.css") });

const KEY_DELAY_MS = 200; // a run of key presses reruns the page once
const AHEAD_BUDGET_MS = 8000; // the most server time spent on frames that nobody has asked for yet
const SLOW_FRAME_MS = 400; // a slower frame, fetched ahead, would delay one that is wanted

const charts = new WeakMap();

export function show(component) {
  const parent = component.parentElement;
  if (!charts.has(parent)) charts.set(parent, new Chart(parent));
  const chart = charts.get(parent);
  chart.update(component);
  return () => {
    charts.delete(parent);
    chart.remove();
  };
}

// Any button on the page with data-save="png" or "svg" downloads the first chart.
document.addEventListener("click", ({ target }) => {
  const format = target.closest?.("[data-save]")?.dataset.save;
  const first = document.querySelector(".live-chart");
  if (format && first) charts.get(first.parentElement).plot.save(format);
});

class Chart {
  frames = new Frames();
  sliders = new Map();
  positions = {};
  moved = {}; // the positions that the page has not confirmed yet
  releaseId = null;
  next = null; // the parts to draw next
  shown = null;

  constructor(parent) {
    this.plot = new Plot({
      click: (point) => this.click(point),
      change: () => this.draw(this.next ?? this.shown),
    });
    this.plot.node.append(element("span", "live-waiting", { textContent: "Computing…" }));
    this.sentence = element("p", "live-sentence");
    this.readouts = element("div", "live-readouts");
    this.panel = element("div", "live-sliders");
    this.node = element("div", "live-chart", {}, [
      this.sentence,
      element("div", "live-body", {}, [
        element("div", "live-main", {}, [this.plot.node, this.readouts]),
        this.panel,
      ]),
    ]);
    parent.append(this.node);
  }

  // Called after every run of the page, and when the theme changes.
  update({ data, setStateValue }) {
    this.report = (release) => setStateValue("release", release);
    if (data.release === this.releaseId) this.moved = {};
    // A slow frame of the last view must not hold up this one's.
    if (this.frames.busy && data.token !== this.token) this.frames.close();
    this.token = data.token;
    this.failed = false;
    this.aheadMs = 0;
    this.setSliders(data.sliders);
    this.positions = {};
    for (const [name, slider] of this.sliders) {
      this.positions[name] = name in this.moved ? this.moved[name] : data.positions[name];
      slider.setPosition(this.positions[name]);
    }
    if (data.points) {
      this.points ??= this.makePoints(data.points);
      this.positions.points = this.moved.points ?? data.positions.points;
      this.points.setPosition(this.positions.points);
    }
    this.plot.configure(data);
    this.frames.put(data.token, data.positions, data.parts);
    this.sync();
  }

  setSliders(specs) {
    // Rebuilding would take the slider from under the user's hand, so other stops alone do not.
    const outline = JSON.stringify(specs.map(({ stops, ...rest }) => rest));
    if (outline !== this.outline) {
      this.outline = outline;
      this.sliders = new Map(specs.map((spec) => [spec.name, this.makeSlider(spec)]));
      this.panel.replaceChildren(...[...this.sliders.values()].map((slider) => slider.node));
    }
    for (const spec of specs) this.sliders.get(spec.name).setStops(spec.stops);
  }

  makeSlider(spec) {
    return new Slider(spec, {
      move: (position) => this.move({ [spec.name]: position }),
      release: (byKey) => this.release(byKey ? KEY_DELAY_MS : 0),
      approach: () => {
        [this.active, this.aheadMs] = [spec.name, 0];
        this.fetch();
      },
    });
  }

  makePoints(spec) {
    const points = new Points(spec, this.plot, {
      move: (position) => {
        this.active = null; // frames along a slider would be stale at the next move
        this.move({ points: position });
      },
      release: (byKey) => this.release(byKey ? KEY_DELAY_MS : 0),
    });
    this.panel.append(points.node);
    return points;
  }

  move(changes) {
    clearTimeout(this.releaseTimer);
    this.releaseId = undefined; // no run of the page confirms a move that is not yet released
    this.failed = false;
    this.positions = { ...this.positions, ...changes };
    Object.assign(this.moved, changes);
    for (const [name, position] of Object.entries(changes)) {
      (this.sliders.get(name) ?? this.points).setPosition(position);
    }
    this.sync();
  }

  release(delay = 0) {
    clearTimeout(this.releaseTimer);
    this.releaseTimer = setTimeout(() => {
      this.releaseId = `${Date.now()}`;
      this.report({ id: this.releaseId, positions: { ...this.moved } });
    }, delay);
  }

  click(point) {
    const changes = {};
    for (const [coordinate, name] of Object.entries(point.data.meta?.sets ?? {})) {
      if (this.sliders.has(name)) changes[name] = this.sliders.get(name).nearest(point[coordinate]);
    }
    if (!Object.keys(changes).length) return;
    this.move(changes);
    this.release();
  }

  // `nearer` is a frame that the slider has passed, but after the one on screen.
  sync(nearer) {
    this.fetch(); // first, so that the server works while the browser draws
    this.draw(this.frames.get(this.token, this.positions) ?? nearer);
    this.showProgress();
  }

  async fetch() {
    if (this.frames.busy || this.failed || this.removed) return;
    const token = this.token;
    const isWanted = !this.frames.get(token, this.positions);
    const positions = isWanted ? this.positions : this.ahead();
    if (!positions) return;

    const start = performance.now();
    const arrived = await this.frames.fetch(token, positions, !isWanted);
    const spent = performance.now() - start;
    if (!arrived || spent > SLOW_FRAME_MS) this.aheadMs = Infinity;
    else if (!isWanted) this.aheadMs += spent;
    if (token !== this.token) return this.sync();
    // Without the socket the chart still follows on release, when the page runs.
    this.failed = isWanted && !arrived;
    this.sync(isWanted && this.frames.get(token, positions));
  }

  // The nearest unknown position of the active slider, favouring the way that it is going.
  ahead() {
    const slider = this.sliders.get(this.active);
    if (!slider || this.aheadMs > AHEAD_BUDGET_MS) return null;
    const here = slider.input.valueAsNumber;
    const distance = (to) => Math.abs(to - here) * ((to - here) * slider.direction < 0 ? 4 : 1);
    return [...slider.stops.keys()]
      .sort((a, b) => distance(a) - distance(b))
      .map((position) => ({ ...this.positions, [this.active]: position }))
      .find((positions) => !this.frames.get(this.token, positions));
  }

  async draw(parts) {
    if (!parts) return;
    this.next = parts;
    if (this.drawing) return;
    this.drawing = true;
    try {
      while (this.next && !this.removed) {
        [parts, this.next] = [this.next, null];
        if (parts.layout) await this.plot.draw(parts);
        this.points?.place();
        if (parts !== this.shown) this.showText(JSON.parse(parts.info));
        this.shown = parts;
      }
    } finally {
      this.drawing = false;
      if (this.removed) this.plot.remove();
      this.showProgress();
    }
  }

  showText({ sentence, error, readouts = [], sliders }) {
    this.sentence.textContent = this.plot.node.ariaLabel = error ?? sentence;
    this.sentence.role = error ? "alert" : null;
    this.node.classList.toggle("live-error", Boolean(error));
    for (const [name, slider] of this.sliders) if (name in sliders) slider.show(sliders[name]);
    this.readouts.replaceChildren(
      ...readouts.map(({ label, value, colour }) => {
        const node = element("span", "", {}, [`${label} `, element("b", "", {}, [value])]);
        if (colour) node.style.borderLeft = `4px solid ${colour}`;
        return node;
      }),
    );
    this.node.dispatchEvent(new Event("live-frame", { bubbles: true }));
  }

  showProgress() {
    this.node.ariaBusy = this.shown !== this.frames.get(this.token, this.positions);
  }

  remove() {
    this.removed = true;
    clearTimeout(this.releaseTimer);
    this.frames.close();
    if (!this.drawing) this.plot.remove(); // Plotly fails if it is purged while it draws
    this.node.remove();
  }
}
