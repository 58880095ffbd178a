// Moves lines and points by writing to Plotly's SVG, several times faster than Plotly moves them.
// It knows only the plainest traces, and declines anything else.

const ARRAYS = {
  f8: Float64Array, f4: Float32Array, i4: Int32Array, u4: Uint32Array,
  i2: Int16Array, u2: Uint16Array, i1: Int8Array, u1: Uint8Array,
};

// Applies `change` (new attributes) to a trace, and returns whether that shows all of it.
export function sketch(div, number, change) {
  const trace = div._fullData[number];
  const { x = trace.x, y = trace.y, marker, customdata, hovertext, ...others } = change;
  const group = div.querySelector(`.scatterlayer .trace${CSS.escape(trace.uid)}`);
  const [xs, ys] = [numbers(x), numbers(y)];
  if (!group || Object.keys(others).length || !xs || xs.length !== ys?.length) return false;
  if (trace.visible !== true || trace.error_x?.visible || trace.error_y?.visible) return false;

  const axis = (id) => div._fullLayout[`${id[0]}axis${id.slice(1)}`];
  const [across, up] = [axis(trace.xaxis), axis(trace.yaxis)];
  if (across.type === "category" || up.type === "category") return false;
  const places = Array.from(xs, (value, i) => [across.c2p(value), up.c2p(ys[i])]);
  if (places.some((place) => place.includes(undefined))) return false; // a gap in the line

  const moved = "x" in change || "y" in change;
  const lacks = (mode) => !trace.mode.includes(mode);
  const done =
    (lacks("lines") || moveLine(group, trace, places)) &&
    (lacks("markers") || movePoints(group, places, moved, marker, div.data[number])) &&
    (lacks("text") || moveLabels(group, places));
  if (done) for (const copy of [trace, div.data[number]]) Object.assign(copy, { x: xs, y: ys });
  return done;
}

function moveLine(group, trace, places) {
  const lines = group.querySelectorAll(".js-line");
  const fill = group.querySelector(".js-fill");
  if (lines.length !== 1 || trace.line.shape !== "linear") return false;
  if (fill && trace.fill !== "toself") return false;
  const path = `M${places.join("L")}`;
  lines[0].setAttribute("d", path);
  fill?.setAttribute("d", `${path}Z`);
  return true;
}

function movePoints(group, places, moved, marker, given) {
  const points = group.querySelectorAll(".point");
  const opacities = marker && shading(marker, given.marker);
  const isResized = marker && !marker.line?.width && differsOnlyIn("size", marker, given.marker);
  const sizes = numbers((marker ?? given.marker)?.size);
  const changed = opacities ?? (isResized && sizes);
  if (points.length !== places.length || (marker && changed?.length !== points.length)) return false;
  points.forEach((point, i) => {
    const scale = sizes ? sizes[i] / point.__data__.ms : 1; // of the size that Plotly drew
    if (moved || isResized) point.setAttribute("transform", `translate(${places[i]})scale(${scale})`);
    if (opacities) point.style.fillOpacity = opacities[i];
  });
  if (marker) given.marker = marker;
  return true;
}

function moveLabels(group, places) {
  for (const label of group.querySelectorAll(".textpoint text")) {
    const place = places[label.__data__.i];
    if (!place || label.firstElementChild) return false; // lines of text have places of their own
    label.setAttribute("x", place[0]);
    label.setAttribute("y", place[1]);
  }
  return true;
}

// Each point's opacity, if only the colours changed, on a scale from clear at 0 to one colour at 1.
function shading(marker, before) {
  const fade = JSON.stringify(marker.colorscale ?? null).match(
    /^\[\[0,"rgba\((.+),0\)"\],\[1,"rgba\(\1,([\d.]+)\)"\]\]$/,
  );
  const isPlain = marker.cmin === 0 && marker.cmax === 1 && differsOnlyIn("color", marker, before);
  return fade && isPlain ? numbers(marker.color)?.map((value) => value * fade[2]) : null;
}

function differsOnlyIn(name, one, other) {
  return JSON.stringify({ ...one, [name]: null }) === JSON.stringify({ ...other, [name]: null });
}

// An array of numbers from a list or from Plotly's binary form; otherwise null.
function numbers(values) {
  if (ArrayBuffer.isView(values)) return values;
  if (Array.isArray(values)) return values.every(Number.isFinite) ? values : null;
  if (!(values?.dtype in ARRAYS)) return null;
  const text = atob(values.bdata);
  const bytes = new Uint8Array(text.length).map((_, i) => text.charCodeAt(i));
  return new ARRAYS[values.dtype](bytes.buffer);
}
