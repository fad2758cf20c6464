// The table of boards, and the picture of one. Text enters the page only as text nodes, or escaped in a picture.
const { engines, liars, limits, noun, cases } = JSON.parse(document.getElementById("data").textContent);
const PAGE = 100;
const byId = (id) => document.getElementById(id);

function fill(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  for (const child of children.flat()) node.append(child);
  return node;
}
const html = (tag, attributes, ...children) => fill(document.createElement(tag), attributes, children);

function duration(seconds) {
  const [number, unit] = seconds < 0.0009995 ? [seconds * 1e6, "µs"] : seconds < 0.9995 ? [seconds * 1e3, "ms"] : [seconds, "s"];
  return `${number < 99.95 ? number.toPrecision(3) : Math.round(number)} ${unit}`;
}

function median(values) {
  values.sort((a, b) => (a > b) - (a < b));
  return values.length ? (values[(values.length - 1) >> 1] + values[values.length >> 1]) / 2 : null;
}

function offer(link, name, type, text) {
  return fill(link, { download: name, href: `data:${type};charset=utf-8,${encodeURIComponent(text)}` }, []);
}

// A row is a board under one set of limits.
const rows = cases.flatMap((board) => {
  board.runs = board.runs.map(([engine, repeat, outcome, seconds, claim, megabytes, message, limit]) =>
    ({ engine, repeat, outcome, seconds, claim, megabytes, message, limit }));
  return board.series.map(([limit, series]) => {
    const runs = board.runs.filter((run) => run.limit === limit);
    // A declined run has no time.
    const timed = engines.map((engine) => runs.filter((run) => run.engine === engine && run.outcome !== "declined"));
    const times = timed.map((own) => median(own.map((run) => run.seconds)));
    const timesToProof = timed.map((own) => median(own.map((run) => (run.outcome === "solved" ? run.seconds : Infinity))));
    return { ...board, limit, series, runs, times, timesToProof };
  });
});

const isFastest = ({ timesToProof: times }, at) => Number.isFinite(times[at]) && !liars.includes(engines[at]) &&
  times.every((other, place) => other === null || times[at] <= other || liars.includes(engines[place]));

function timeCell(row, at) {
  const runs = row.runs.filter((run) => run.engine === engines[at]);
  const failure = (outcome) => {
    const count = runs.filter((run) => run.outcome === outcome).length;
    const share = count < runs.length ? ` ${count}/${runs.length}` : "";
    return html("span", { class: outcome === "declined" ? "declined" : "unsolved" }, outcome + share);
  };
  const failures = [...new Set(runs.map((run) => run.outcome))].filter((outcome) => outcome !== "solved");
  const parts = [...(row.times[at] === null ? [] : [duration(row.times[at])]), ...failures.map(failure)];
  return html("td", isFastest(row, at) ? { class: "fastest" } : {}, parts.flatMap((part) => [", ", part]).slice(1));
}

const whole = (text) => (text === null ? null : BigInt(text));
const isUsed = (column) => rows.some((row) => column.key(row) !== null);
const parameters = [...new Set(cases.flatMap((board) => Object.keys(board.parameters)))];
// A column that is filled only in the series in which it varies.
function withinSeries(key) {
  const first = new Map(rows.map((row) => [row.series, key(row)]));
  const varying = new Set(rows.filter((row) => key(row) !== first.get(row.series)).map((row) => row.series));
  return (row) => (varying.has(row.series) ? key(row) : null);
}
const origins = [
  { name: "series", key: (row) => row.series, isText: true },
  { name: "model", key: withinSeries((row) => (row.isProgram ? null : row.model)), isText: true },
  { name: "file", key: (row) => row.origin.file, isText: true },
  { name: "number", key: (row) => row.origin.board },
  { name: "density", key: (row) => row.origin.density },
  { name: "seed", key: (row) => whole(row.seed) },
  { name: "planted", key: withinSeries((row) => (row.origin.planted ? "yes" : null)) },
  { name: "max_open", key: withinSeries((row) => row.origin.max_open) },
  ...parameters.map((name) => ({ name, key: (row) => (Object.hasOwn(row.parameters, name) ? row.parameters[name] : null) })),
  { name: "tiles", key: (row) => row.tiles || null, isText: true },
  { name: "limit", key: (row) => (limits.length > 1 ? row.limit : null), text: (row) => limits[row.limit] },
].filter(isUsed);
const answers = [
  { name: "status", key: (row) => row.status, isText: true },
  { name: "value", key: (row) => whole(row.value) },
].filter(isUsed);
const textOf = (column, row) => column.text?.(row) ?? String(column.key(row) ?? "");
const classOf = (column) => [column.isText ? "text" : "", origins.includes(column) ? "origin" : ""].join(" ").trim();
const varied = origins.filter((column) => rows.some((row) => column.key(row) !== column.key(rows[0])));

const sizeOf = (row) => (row.isProgram ? `${row.cols} variable${row.cols === 1 ? "" : "s"}` : `${row.rows}x${row.cols}`);

function nameCell(row) {
  const said = varied.filter((column) => column.key(row) !== null);
  const origin = said.map((column) => (column.isText ? "" : `${column.name}\u00a0`) + textOf(column, row));
  return html("td", {}, html("a", { href: `#board-${row.key}` }, sizeOf(row)), " ", html("small", {}, origin.join(", ")));
}

const columns = [
  { name: noun, key: (row) => row.rows * row.cols, cell: nameCell },
  ...origins,
  ...answers,
  ...engines.map((name, at) => ({ name, key: (row) => row.times[at], cell: (row) => timeCell(row, at) })),
];

const bothWays = (engine, outcome) => [engine, outcome, `${engine} ${outcome}`, `${outcome} ${engine}`];

function facts(row) {
  const cells = [...origins, ...answers].filter((column) => column.key(row) !== null);
  const size = [sizeOf(row), ...(row.isProgram || row.rows === row.cols ? [row.cols] : [])];
  return [
    row.model, row.series.split("; "), row.origin.planted ? "planted" : [],
    row.isProgram ? `variables ${row.cols}` : [`rows ${row.rows}`, `cols ${row.cols}`],
    row.origin.board === null ? [] : `board ${row.origin.board}`,
    row.status === "optimal" ? [`optimum ${row.value}`] : [],
    size.map((text) => [text, `size ${text}`]),
    cells.map((column) => [textOf(column, row), `${column.name} ${textOf(column, row)}`]),
    `limit ${limits[row.limit]}`, `limit ${parseFloat(limits[row.limit])}`,
    row.runs.map((run) => [bothWays(run.engine, run.outcome), run.outcome === "solved" ? [] : bothWays(run.engine, "unsolved")]),
    engines.map((engine, at) => (isFastest(row, at) ? bothWays(engine, "fastest") : [])),
    row.times.filter(Number.isFinite).map(duration),
  ].flat(3);
}

let find = null;
function filtered(text) {
  if (!text.trim()) return [...rows];
  const outcomes = ["solved", "unsolved", "timeout", "memout", "crash", "declined", "wrong", "fastest"];
  const terms = ["feasible", ...engines.flatMap((engine) => outcomes.flatMap((outcome) => bothWays(engine, outcome)))];
  const fields = ["board", "number", "size", "rows", "cols", "variables", "max_open", "density", "seed", "limit", "value", "optimum", ...parameters];
  find ??= finder(rows, facts, fields, terms);
  return find(text);
}

const view = { column: null, direction: 1, length: PAGE };

function showTable() {
  const boards = filtered(byId("filter").value);
  if (view.column) {
    boards.sort((first, second) => {
      const [a, b] = [view.column.key(first), view.column.key(second)];
      return a === null || b === null ? (a === null) - (b === null) : view.direction * ((a > b) - (a < b));
    });
  }
  const cell = (column, board) =>
    column.cell?.(board) ?? html("td", { class: classOf(column) }, textOf(column, board));
  const shown = boards.slice(0, view.length).map((board) => html("tr", {}, columns.map((column) => cell(column, board))));
  byId("cases").tBodies[0].replaceChildren(...shown);
  byId("shown").textContent = `${shown.length} of ${boards.length} ${rows.length > cases.length ? "rows" : `${noun}s`}.`;
  byId("more").hidden = shown.length === boards.length;
}

function heading(column) {
  const button = html("button", { type: "button" }, column.name);
  const cell = html("th", { scope: "col", class: classOf(column) }, button);
  button.onclick = () => {
    view.direction = view.column === column ? -view.direction : 1;
    view.column = column;
    for (const other of cell.parentNode.children) other.removeAttribute("aria-sort");
    cell.setAttribute("aria-sort", view.direction > 0 ? "ascending" : "descending");
    showTable();
  };
  return cell;
}

function fileLink(what, folder, name, type, text) {
  if (text === null) return `${what} is not in the page; see ${folder}/${name}`;
  return offer(html("a", {}, what), name, type, text);
}

function picture(board) {
  const files = html("p", { class: "aside" }, fileLink(`The ${board.isProgram ? "program" : "board"}'s file`, "boards", `${board.hash}.txt`, "text/plain", board.text));
  if (board.solutionFile) {
    files.append(" · ", fileLink("The solution's file", "solutions", board.solutionFile, "application/json", board.solution));
  }
  if (board.isProgram) {
    return board.solutionFile ? [html("p", { id: "solution" }, board.picture ?? "The program's or the solution's file is gone."), files] : [files];
  }
  if (!board.picture) return [html("p", {}, "The page has no picture of this board: it is too large, or its file is gone."), files];

  const drawing = new DOMParser().parseFromString(board.picture, "image/svg+xml").documentElement;
  return [fill(drawing, { id: "picture", "aria-label": board.label }, []), files];
}

function runTable(board) {
  const headings = ["engine", "limit", "repeat", "outcome", "answer", "time", "memory", ""];
  const row = (run) => html(
    "tr", {},
    [run.engine, limits[run.limit], run.repeat, run.outcome, run.claim, duration(run.seconds), run.megabytes === null ? "" : `${run.megabytes} MB`].map((text) => html("td", {}, String(text))),
    html("td", { class: "message" }, run.message ?? ""),
  );
  const head = html("tr", {}, headings.map((text) => html("th", { scope: "col" }, text)));
  return html("div", { class: "wide" }, html("table", {}, html("thead", {}, head), html("tbody", {}, board.runs.map(row))));
}

function showBoard() {
  const board = cases.find((board) => location.hash === `#board-${board.key}`);
  if (!board) return byId("detail").close();
  byId("detail-title").textContent = board.label;
  const verdict = html("p", { id: "verdict" }, board.value === null ? board.status : `${board.status}, value ${board.value}`);
  byId("detail-body").replaceChildren(verdict, ...picture(board), runTable(board));
  if (!byId("detail").open) byId("detail").showModal();
  watchScrolling(byId("detail").querySelector(".wide"));
}

for (const link of document.querySelectorAll("figure a")) {
  const drawing = new XMLSerializer().serializeToString(link.closest("figure").firstElementChild);
  offer(link, link.dataset.file.split("/")[1], "image/svg+xml", drawing).append("SVG");
}
byId("cases").tHead.append(html("tr", {}, columns.map(heading)));
byId("filter").oninput = showTable;
byId("more").onclick = () => {
  view.length *= 4;
  showTable();
};
// An address that names no element keeps the scroll position, and lets the same board open again.
byId("detail").onclose = () => {
  if (!byId("detail").open && location.hash.startsWith("#board-")) location.replace("#-");
};
addEventListener("hashchange", showBoard);
showTable();
document.querySelectorAll(".wide").forEach(watchScrolling);
showBoard();
