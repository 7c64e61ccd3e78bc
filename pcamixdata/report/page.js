// Draws the figures that payload.py describes, and serves the page's three controls.
// Users' text is either set as textContent, or was escaped for plotly in Python.

const byId = (id) => document.getElementById(id);
const { plots, planes, tooltips, colourings, rows } = JSON.parse(byId("payload").textContent, unpack);

const NARROW_BELOW = 600; // pixels
const MOST_MATCHES = 8;
const LEGEND_LINE = 21; // pixels
const CONFIG = {
  displaylogo: false,
  modeBarButtons: [["toImage", "zoom2d", "pan2d", "zoomIn2d", "zoomOut2d", "resetScale2d"]],
};
let found = null; // the row that the search has chosen

function unpack(_, value) {
  if (!value?.packed) return value;
  const bytes = Uint8Array.from(atob(value.bytes), (letter) => letter.charCodeAt(0));
  return new window[`${value.packed}Array`](bytes.buffer);
}

// Axes count from 1. A fit with one axis is drawn along a line.
const score = (row, axis) => (axis > rows.scores.length ? 0 : rows.scores[axis - 1][row] / 10 ** rows.digits[axis - 1]);

function places(members) {
  const [x, y] = planes[byId("plane").selectedIndex].map((axis) => members.map((row) => score(row, axis)));
  return { x, y };
}

// Split a cloud of rows into a trace for each colour, the largest at the back.
function coloured({ rows: members, details, ...trace }, { classes = [{}], codes, shades, heading }) {
  const parts = classes.map(() => []);
  members.forEach((row, at) => parts[codes ? codes[row] : 0].push(at));
  return classes.map(({ name, marker }, code) => {
    const own = parts[code].map((at) => members[at]);
    const isShaded = shades && code === 0;
    const shading = isShaded ? { color: own.map((row) => shades[row]), coloraxis: "coloraxis" } : {};
    const told = isShaded ? "%{marker.color:.6~r}" : name;
    return {
      ...trace,
      ...places(own),
      marker: { ...trace.marker, ...marker, ...shading },
      hovertext: own.map((row) => tooltips[row]),
      customdata: parts[code].map((at) => details.map((values) => values[at])),
      hovertemplate: trace.hovertemplate.replace("<extra>", () => `${told ? `<br>${heading}: ${told}` : ""}<extra>`),
      legendgroup: `class ${code}`,
      showlegend: false,
    };
  }).sort((a, b) => b.x.length - a.x.length);
}

// Add a colouring's legend or colour bar to a layout, and return the traces that stand in the legend.
function addKey(layout, { classes = [], codes, scale, heading }) {
  const keys = classes.flatMap(({ name, marker }, code) => name && codes.includes(code)
    ? { name, x: [null], y: [null], mode: "markers", marker: { ...marker, size: 8 }, legendgroup: `class ${code}` }
    : []);
  const across = Math.max(1, Math.floor(0.8 * layout.width / Math.max(...keys.map((key) => 7 * key.name.length + 45))));
  const plotHeight = layout.height - layout.margin.t - layout.margin.b;
  // Make room under the plot, and return the place of what goes there.
  const below = (lines) => {
    const y = -layout.margin.b / plotHeight;
    layout.margin.b += LEGEND_LINE * lines;
    layout.height += LEGEND_LINE * lines;
    return { orientation: "h", x: 0.5, xanchor: "center", y, yanchor: "top", title: { text: heading, side: "top" } };
  };
  if (scale) layout.coloraxis = { ...scale, colorbar: { ...below(4), thickness: 12, len: 0.8, outlinewidth: 0 } };
  if (keys.length) layout.legend = { ...below(Math.ceil(keys.length / across) + 1.5), tracegroupgap: 0 };
  layout.showlegend = keys.length > 0;
  return keys;
}

function withRows(data, layout) {
  const colouring = colourings[byId("colouring").selectedIndex];
  const ring = { symbol: "circle-open-dot", size: 20, color: "#c00", line: { width: 3 } };
  return [
    ...data.flatMap((trace) => (trace.rows ? coloured(trace, colouring) : trace)),
    ...addKey(layout, colouring),
    ...(found === null ? [] : [{ ...places([found]), name: "found", marker: ring, hoverinfo: "skip", showlegend: false }]),
  ];
}

function draw(name) {
  const room = byId(name).parentElement.clientWidth;
  const isNarrow = room < NARROW_BELOW;
  const plot = plots[name][byId("plane").selectedIndex] ?? plots[name][0];
  // plotly writes into what it is given.
  const [marks, { labels, layout }] = structuredClone([plot.marks, isNarrow ? plot.narrow : plot.wide]);
  const data = [...marks, ...labels];
  layout.width = isNarrow ? room : Math.min(room, layout.width);
  if (isNarrow) layout.dragmode = false; // a finger scrolls the page
  return Plotly.react(name, name === "ind" ? withRows(data, layout) : data, layout, CONFIG);
}

const drawAll = () => Promise.all(Object.keys(plots).map(draw));

// A search ignores case and accents.
const folded = (text) => text.normalize("NFKD").replace(/[\u0300-\u036f]/g, "").toLowerCase().trim();
let foldedNames;

function search() {
  foldedNames ??= rows.names.map(folded);
  const wanted = folded(byId("search").value);
  // The name itself comes first, then names that start so, then those that hold it.
  const ranks = [[], [], []];
  foldedNames.forEach((name, row) => {
    if (wanted && name.includes(wanted)) ranks[name === wanted ? 0 : name.startsWith(wanted) ? 1 : 2].push(row);
  });
  const matches = ranks.flat();
  const buttons = matches.slice(0, MOST_MATCHES).map((row) => {
    const button = Object.assign(document.createElement("button"), { textContent: rows.names[row], value: row });
    button.addEventListener("click", () => choose(row));
    return button;
  });
  const more = matches.length - buttons.length;
  byId("matches").replaceChildren(...buttons, more ? `and ${more.toLocaleString("en")} more` : "");
  choose(matches[0] ?? null);
  if (wanted && !matches.length) byId("found").textContent = "No row in this page has that name.";
}

function choose(row) {
  found = row;
  for (const button of byId("matches").children) button.setAttribute("aria-pressed", Number(button.value) === row);
  byId("found").textContent = row === null ? "" : described(row);
  draw("ind");
}

function described(row) {
  const scores = rows.digits.map((digits, at) => `axis ${at + 1}: ${score(row, at + 1).toFixed(Math.max(digits, 0))}`);
  const cluster = rows.clusters ? ` It is in cluster ${rows.clusters[row]}.` : "";
  return `${rows.names[row]} is ringed on the map.${cluster} Its scores are ${scores.join("; ")}.`;
}

byId("plane").addEventListener("change", drawAll);
byId("colouring")?.addEventListener("change", () => draw("ind"));
byId("search")?.addEventListener("input", search);
let width = innerWidth; // a phone's height changes as it scrolls, which is no cause to draw again
addEventListener("resize", () => {
  if (width !== innerWidth) drawAll();
  width = innerWidth;
});
await drawAll();
document.body.classList.add("drawn");
