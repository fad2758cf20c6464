"use strict";
// The table of boards, and the picture of one. Text enters the page only as text nodes.
const { engines, models, cases } = JSON.parse(document.getElementById("data").textContent);
const PAGE = 100;
const COLOURS = ["#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#8c564b", "#6a3d9a", "#b2b200", "#a6006b", "#00676b", "#777777"];
const byId = (id) => document.getElementById(id);

function fill(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  for (const child of children.flat()) node.append(child);
  return node;
}
const html = (tag, attributes, ...children) => fill(document.createElement(tag), attributes, children);
const svg = (tag, attributes, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

function duration(seconds) {
  const [number, unit] = seconds < 0.0009995 ? [seconds * 1e6, "µs"] : seconds < 0.9995 ? [seconds * 1e3, "ms"] : [seconds, "s"];
  return `${number < 99.95 ? number.toPrecision(3) : Math.round(number)} ${unit}`;
}

function median(values) {
  values.sort((a, b) => (a > b) - (a < b));
  return values.length ? (values[(values.length - 1) >> 1] + values[values.length >> 1]) / 2 : null;
}

for (const board of cases) {
  board.runs = board.runs.map(([engine, repeat, outcome, seconds, claim, megabytes, message]) =>
    ({ engine, repeat, outcome, seconds, claim, megabytes, message }));
  board.times = engines.map((engine) =>
    median(board.runs.filter((run) => run.engine === engine).map((run) => (run.outcome === "solved" ? run.seconds : Infinity))));
  board.words = [board.series, board.label, board.status, ...board.runs.map((run) => run.outcome)].join(" ").toLowerCase();
}

function timeCell(board, at) {
  const time = board.times[at];
  if (time === null) return html("td", {});
  if (time === Infinity) {
    const failed = board.runs.find((run) => run.engine === engines[at] && run.outcome !== "solved");
    return html("td", { class: "unsolved" }, failed.outcome);
  }
  const isFastest = board.times.every((other) => other === null || time <= other);
  return html("td", isFastest ? { class: "fastest" } : {}, duration(time));
}

const parameters = [...new Set(cases.flatMap((board) => Object.keys(board.parameters)))];
const columns = [
  {
    name: "board",
    key: (board) => board.rows * board.cols,
    cell: (board) => html("td", {}, html("a", { href: `#board-${board.key}` }, `${board.rows}x${board.cols}`)),
  },
  { name: "series", key: (board) => board.series, isText: true },
  { name: "file", key: (board) => board.origin.file, isText: true },
  { name: "number", key: (board) => board.origin.board },
  { name: "density", key: (board) => board.origin.density },
  { name: "seed", key: (board) => board.origin.seed },
  ...parameters.map((name) => ({ name, key: (board) => (Object.hasOwn(board.parameters, name) ? board.parameters[name] : null) })),
  { name: "status", key: (board) => board.status, isText: true },
  { name: "value", key: (board) => (board.value === null ? null : BigInt(board.value)) },
  ...engines.map((name, at) => ({ name, key: (board) => board.times[at], cell: (board) => timeCell(board, at) })),
].filter((column) => cases.some((board) => column.key(board) !== null));

const view = { column: null, direction: 1, length: PAGE };

function showTable() {
  const words = byId("filter").value.toLowerCase().split(/\s+/);
  const boards = cases.filter((board) => words.every((word) => board.words.includes(word)));
  if (view.column) {
    boards.sort((first, second) => {
      const [a, b] = [view.column.key(first), view.column.key(second)];
      return a === null || b === null ? (a === null) - (b === null) : view.direction * ((a > b) - (a < b));
    });
  }
  const cell = (column, board) =>
    column.cell?.(board) ?? html("td", column.isText ? { class: "text" } : {}, String(column.key(board) ?? ""));
  const rows = boards.slice(0, view.length).map((board) => html("tr", {}, columns.map((column) => cell(column, board))));
  byId("cases").tBodies[0].replaceChildren(...rows);
  byId("shown").textContent = `${rows.length} of ${boards.length} boards.`;
  byId("more").hidden = rows.length === boards.length;
}

function heading(column) {
  const button = html("button", { type: "button" }, column.name);
  const cell = html("th", { scope: "col", class: column.isText ? "text" : "" }, button);
  button.onclick = () => {
    view.direction = view.column === column ? -view.direction : 1;
    view.column = column;
    for (const other of cell.parentNode.children) other.removeAttribute("aria-sort");
    cell.setAttribute("aria-sort", view.direction > 0 ? "ascending" : "descending");
    showTable();
  };
  return cell;
}

// One path for each kind of thing, so that a board of a million cells stays a handful of elements.
function drawTiles(board, model, isFine) {
  const grid = board.picture.board.split("\n", board.rows).map((line) => (model.spaced ? line.split(" ") : [...line]));
  const characters = new Map();
  const [closed, labels] = [[], []];
  grid.forEach((cells, row) => cells.forEach((cell, col) => {
    const isOpen = model.open.includes([...cell].at(-1));
    if (!isOpen) closed.push(`M${col} ${row}h1v1h-1z`);
    characters.set(isOpen, (characters.get(isOpen) ?? new Set()).add(cell));
    if (isFine) labels.push({ row, col, cell, isOpen });
  }));
  const lines = [
    ...Array.from({ length: board.rows }, (_, row) => `M0 ${row}h${board.cols}`),
    ...Array.from({ length: board.cols }, (_, col) => `M${col} 0v${board.rows}`),
  ];
  // A character is worth showing where shade alone does not tell it.
  const label = ({ row, col, cell, isOpen }) =>
    svg("text", { x: col + 0.5, y: row + 0.68, "font-size": 0.5, "text-anchor": "middle", fill: isOpen ? "#555" : "#fff" }, cell);
  return [
    svg("path", { class: "closed", d: closed.join(""), fill: "#3a4049" }),
    svg("path", { d: isFine ? lines.join("") : "", stroke: "#c4c9cf", "stroke-width": 0.03 }),
    ...labels.filter(({ cell, isOpen }) => characters.get(isOpen).size > 1 || /\d/.test(cell)).map(label),
  ];
}

function drawPieces(kind, places) {
  const colour = COLOURS[kind.colour % COLOURS.length];
  const [dots, strokes] = [[], []];
  for (const [row, col, cells] of places) {
    if (cells) {
      const own = new Set(cells.map(String));
      for (const [r, c] of cells) {
        dots.push(`M${c - 0.5} ${r - 0.5}h0`);
        if (own.has(`${r},${c + 1}`)) dots.push("h1");
        if (own.has(`${r + 1},${c}`)) dots.push(`M${c - 0.5} ${r - 0.5}v1`);
      }
    } else {
      dots.push(`M${col - 0.5} ${row - 0.5}h0`);
      for (const [down, right] of kind.spokes) strokes.push(`M${col - 0.5} ${row - 0.5}l${right} ${down}`);
    }
  }
  const pen = { stroke: colour, "stroke-linecap": "round", fill: "none" };
  return [
    svg("path", { ...pen, d: strokes.join(""), "stroke-width": 0.2, opacity: 0.55 }),
    svg("path", { ...pen, class: "pieces", d: dots.join(""), "stroke-width": 0.62 }),
  ];
}

function picture(board) {
  const model = models[board.model];
  const files = html("p", { class: "aside" }, html("a", { href: `boards/${board.hash}.txt` }, "The board's file"));
  if (board.value !== null) files.append(" · ", html("a", { href: `solutions/${board.key}.${board.value}.json` }, "the solution's file"));
  if (!board.picture || !model) return [html("p", {}, "The page does not hold this board: it is too large, or its file is gone."), files];

  const side = Math.min(40, 760 / board.cols, 900 / board.rows);
  const kinds = Object.entries(board.picture.solution ?? {}).map(([name, places]) => [model.kinds[name], places]);
  const drawing = svg(
    "svg",
    { id: "picture", role: "img", "aria-label": board.label, viewBox: `0 0 ${board.cols} ${board.rows}`, width: side * board.cols, height: side * board.rows },
    drawTiles(board, model, side >= 10),
    kinds.flatMap(([kind, places]) => drawPieces(kind, places)),
  );
  const counts = new Map();
  for (const [{ piece, colour }, places] of kinds) counts.set(piece, [colour, (counts.get(piece)?.[1] ?? 0) + places.length]);
  const legend = [...counts].map(([piece, [colour, count]]) =>
    html("span", {}, html("span", { style: `color: ${COLOURS[colour % COLOURS.length]}` }, "● "), `${piece}: ${count}\u2003`));
  const isLeftOut = board.value !== null && !board.picture.solution;
  return [drawing, html("p", { id: "legend" }, isLeftOut ? "The page does not hold the solution." : legend), files];
}

function runTable(board) {
  const headings = ["engine", "repeat", "outcome", "answer", "time", "memory", ""];
  const row = (run) => html(
    "tr", {},
    [run.engine, run.repeat, run.outcome, run.claim, duration(run.seconds), `${run.megabytes} MB`].map((text) => html("td", {}, String(text))),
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
showBoard();
