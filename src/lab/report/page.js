"use strict";
// The table of boards, and the picture of one. Text enters the page only as text nodes, or escaped in a picture.
const { engines, cases } = JSON.parse(document.getElementById("data").textContent);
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

function picture(board) {
  const files = html("p", { class: "aside" }, html("a", { href: `boards/${board.hash}.txt` }, "The board's file"));
  if (board.value !== null) files.append(" · ", html("a", { href: `solutions/${board.key}.${board.value}.json` }, "the solution's file"));
  if (!board.picture) return [html("p", {}, "The page does not hold this board: it is too large, or its file is gone."), files];

  const drawing = new DOMParser().parseFromString(board.picture, "image/svg+xml").documentElement;
  return [fill(drawing, { id: "picture", "aria-label": board.label }, []), files];
}

function runTable(board) {
  const headings = ["engine", "repeat", "outcome", "answer", "time", "memory", ""];
  const row = (run) => html(
    "tr", {},
    [run.engine, run.repeat, run.outcome, run.claim, duration(run.seconds), run.megabytes === null ? "" : `${run.megabytes} MB`].map((text) => html("td", {}, String(text))),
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
