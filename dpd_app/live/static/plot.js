// Draws frames into one Plotly div that stays mounted, and keeps the user's zoom.
// A frame takes the quickest way that can show it: `sketch`, Plotly.animate, or Plotly.react.

import { beside, element, load } from "./dom.js";
import { sketch } from "./sketch.js";

// Streamlit may put its own build in window.Plotly, so keep a reference to this one.
const Plotly = await load("script", { src: beside("plotly.min.js") }).then(() => window.Plotly);

const CONFIG = {
  displaylogo: false,
  showSendToCloud: false,
  showTips: false,
  doubleClick: false,
};
const AT_ONCE = {
  mode: "immediate",
  transition: { duration: 0 },
  frame: { duration: 0, redraw: false },
};
// What a scatter trace can change without a full redraw.
const MOVABLE = new Set(["x", "y", "marker", "text", "hovertext", "customdata"]);
const NARROW = 520; // pixels

function fitToPhone(layout, changes = {}) {
  layout.font.size = 11;
  layout.margin = { ...layout.margin, l: 30 };
  layout.legend = { ...layout.legend, itemwidth: 30, font: { size: 10 } };
  for (const [name, part] of Object.entries(changes)) {
    layout[name] = Array.isArray(part) ? part : { ...layout[name], ...part };
  }
}

export class Plot {
  #drawn = null; // the parts on screen
  #owed = new Map(); // changes on screen that Plotly has not been told of, by trace number
  #look = "";
  #canMove = false;
  #zooms = new Map(); // by view: the ranges that the user chose, by axis
  #subject = null;
  #view = "";

  // `on` has click(point), and change() for when the same frame must be drawn again.
  constructor(on) {
    this.on = on;
    this.div = element("div", "live-plot");
    this.reset = element("button", "live-reset", {
      type: "button",
      textContent: "Reset zoom",
      hidden: true,
      onclick: () => this.#resetZoom(),
    });
    this.node = element("div", "live-figure", { role: "figure" }, [this.div, this.reset]);
    this.node.onpointerenter = () => this.#catchUp(); // for hovering and zooming
    const saver = (format, icon) => ({
      name: format,
      title: `Download as ${format.toUpperCase()}`,
      icon,
      click: () => this.save(format),
    });
    const savers = [saver("png", Plotly.Icons.camera), saver("svg", Plotly.Icons.disk)];
    this.config = { ...CONFIG, modeBarButtons: [["zoom2d", "pan2d"], savers] };
    this.observer = new ResizeObserver(() => on.change());
    this.observer.observe(this.node);
  }

  configure({ subject, view, height }) {
    if (subject !== this.#subject) this.#zooms.clear();
    [this.#subject, this.#view] = [subject, view];
    this.node.style.height = `${height}px`;
  }

  async draw(parts) {
    // A figure may say how to arrange its panels on a phone, and how tall they then are.
    const isNarrow = this.node.clientWidth < NARROW;
    const narrow = isNarrow ? JSON.parse(parts.layout).meta?.narrow : null;
    this.node.style.minHeight = `${narrow?.height ?? 0}px`;
    const style = getComputedStyle(this.node);
    const { clientWidth: width, clientHeight: height } = this.node;
    if (!width) return;
    const look = [width, height, style.color, this.#subject, this.#view].join();
    const moves = look === this.#look && this.#moves(parts);
    [this.#drawn, this.#look] = [parts, look];
    if (moves) {
      for (const [number, change] of moves) {
        this.#owed.set(number, { ...this.#owed.get(number), ...change });
      }
      const sketched = [...moves].every(([number, change]) => sketch(this.div, number, change));
      if (!sketched || this.div.matches(":hover")) await this.#catchUp();
      return;
    }

    this.#owed.clear();
    const data = [];
    for (const [path, part] of Object.entries(parts)) {
      const [number, name] = path.split(".");
      if (name) (data[number] ??= {})[name] = JSON.parse(part);
    }
    const layout = { ...JSON.parse(parts.layout), width, height };
    const axes = Object.keys(layout).filter((name) => /^[xy]axis\d*$/.test(name));
    this.#canMove = axes.length > 1 && axes.every((name) => layout[name].range);
    layout.font = { ...layout.font, color: style.color, family: style.fontFamily };
    if (isNarrow) fitToPhone(layout, narrow?.layout);
    layout.modebar = { bgcolor: "rgba(0,0,0,0)", color: "#8a8f98", activecolor: style.color };
    layout.legend = { ...layout.legend, uirevision: this.#view || "kept" };
    for (const [name, range] of Object.entries(this.#zoom)) {
      layout[name] = { ...layout[name], range: [...range], autorange: false };
    }
    this.reset.hidden = !Object.keys(this.#zoom).length;

    const isNew = !this.div.on;
    await Plotly.react(this.div, data, layout, this.config);
    if (isNew) {
      this.div.on("plotly_click", (event) => this.on.click(event.points[0]));
      this.div.on("plotly_doubleclick", () => this.#resetZoom());
      this.div.on("plotly_relayout", (changes) => this.#keepZoom(changes));
    }
  }

  // Downloads a copy of what is on screen, zoom included, on white whatever the theme.
  async save(format) {
    const { data, layout } = structuredClone({ data: this.div.data, layout: this.div.layout });
    Object.assign(layout, { paper_bgcolor: "white", plot_bgcolor: "white" });
    layout.font = { ...layout.font, color: "#222", family: "Arial, sans-serif" };
    const size = { width: Math.max(layout.width, 800), height: Math.max(layout.height, 420) };
    const scale = format === "png" ? 2 : 1;
    const href = await Plotly.toImage({ data, layout }, { format, scale, ...size });
    // Plotly's own download clicks inside the page, which would close an open menu.
    const download = `${location.pathname.split("/").pop() || "dpd"}-chart.${format}`;
    element("a", "", { href, download }).click();
  }

  remove() {
    this.observer.disconnect();
    Plotly.purge(this.div);
  }

  // Plotly's first x and y axes, which convert between values and pixels, once they are drawn.
  get axes() {
    return [this.div._fullLayout?.xaxis, this.div._fullLayout?.yaxis];
  }

  get #zoom() {
    if (!this.#zooms.has(this.#view)) this.#zooms.set(this.#view, {});
    return this.#zooms.get(this.#view);
  }

  // The changes by trace number, or null if they need a full redraw.
  #moves(parts) {
    if (Object.keys(parts).length !== Object.keys(this.#drawn).length) return null;
    const moves = new Map();
    for (const [path, part] of Object.entries(parts)) {
      if (path === "info" || part === this.#drawn[path]) continue;
      const [number, name] = path.split(".");
      const movable = MOVABLE.has(name) && parts[`${number}.type`] === '"scatter"';
      if (!this.#canMove || !movable || !(path in this.#drawn)) return null;
      moves.set(+number, { ...moves.get(+number), [name]: JSON.parse(part) });
    }
    return moves;
  }

  async #catchUp() {
    // Plotly.animate erases every kind of trace that it is not given, such as a histogram's bars.
    for (const [number, { type }] of this.#owed.size ? this.div.data.entries() : []) {
      if (type !== "scatter") this.#owed.set(number, {});
    }
    const [traces, data] = [[...this.#owed.keys()], [...this.#owed.values()]];
    this.#owed.clear();
    // A newer animation rejects the one that it replaces.
    if (traces.length) await Plotly.animate(this.div, { data, traces }, AT_ONCE).catch(() => {});
  }

  #keepZoom(changes) {
    for (const path of Object.keys(changes)) {
      const axis = path.match(/^([xy]axis\d*)\.range/)?.[1];
      if (axis) this.#zoom[axis] = [...this.div.layout[axis].range];
    }
    this.reset.hidden = !Object.keys(this.#zoom).length;
  }

  #resetZoom() {
    this.#zooms.delete(this.#view);
    this.#look = "";
    this.on.change();
  }
}
