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
  if (!["lines", "markers"].includes(trace.mode) || trace.error_x?.visible || trace.error_y?.visible) {
    return false;
  }

  const axis = (id) => div._fullLayout[`${id[0]}axis${id.slice(1)}`];
  const [across, up] = [axis(trace.xaxis), axis(trace.yaxis)];
  if (across.type === "category" || up.type === "category") return false;
  const places = Array.from(xs, (value, i) => `${across.c2p(value)},${up.c2p(ys[i])}`);
  if (places.some((place) => place.includes("undefined"))) return false; // a gap in the line

  const done = trace.mode === "lines"
    ? moveLine(group, trace, places)
    : movePoints(group, trace, ("x" in change || "y" in change) && places, marker, div.data[number]);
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

function movePoints(group, trace, places, marker, given) {
  const points = group.querySelectorAll(".point");
  if (points.length !== (places || trace.x).length) return false;
  const opacities = marker && shading(marker, given.marker);
  if (marker && opacities?.length !== points.length) return false;
  points.forEach((point, i) => {
    if (places) point.setAttribute("transform", `translate(${places[i]})`);
    if (opacities) point.style.fillOpacity = opacities[i];
  });
  if (marker) given.marker = marker;
  return true;
}

// Each point's opacity, if only the colours changed, on a scale from clear at 0 to one colour at 1.
function shading(marker, before) {
  const rest = (look) => JSON.stringify({ ...look, color: null });
  const fade = JSON.stringify(marker.colorscale ?? null).match(
    /^\[\[0,"rgba\((.+),0\)"\],\[1,"rgba\(\1,([\d.]+)\)"\]\]$/,
  );
  if (!fade || marker.cmin !== 0 || marker.cmax !== 1 || rest(marker) !== rest(before)) return null;
  return numbers(marker.color)?.map((value) => value * fade[2]);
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
