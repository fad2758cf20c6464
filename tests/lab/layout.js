// Looks at the report in each frame of this page, and leaves what it saw in an `output` element.
let view;
const all = (selector, within = view.document) => [...within.querySelectorAll(selector)];
const box = (node) => node.getBoundingClientRect();
const textOf = (node) => node.textContent.trim();
const texts = (selector) => all(selector).map(textOf);
const overlap = (a, b) => a.left < b.right - 1 && b.left < a.right - 1 && a.top < b.bottom - 1 && b.top < a.bottom - 1;
const holds = (outer, inner) =>
  outer.left <= inner.left + 1 && inner.right <= outer.right + 1 && outer.top <= inner.top + 1 && inner.bottom <= outer.bottom + 1;

function inEachWindow(look) {
  onload = () => {
    const seen = all("iframe", document).map((frame) => {
      view = frame.contentWindow;
      try {
        return look();
      } catch (error) {
        return String(error);
      }
    });
    document.body.append(Object.assign(document.createElement("output"), { textContent: JSON.stringify(seen) }));
  };
}

const inView = (selector) => all(selector).filter((node) => holds(new DOMRect(0, 0, view.innerWidth, view.innerHeight), box(node))).map(textOf);

// The names and ranking figures that leave the window at either end of their table's scrolling.
function lostOnScrolling() {
  const page = view.document.documentElement;
  const lost = page.scrollWidth > page.clientWidth ? ["the page scrolls sideways"] : [];
  for (const wide of all(".wide")) {
    for (const left of [0, 9999]) {
      wide.scrollLeft = left;
      const cells = all("tr > :first-child, .scores tr > :last-child", wide);
      lost.push(...cells.filter((cell) => box(cell).left < 0 || box(cell).right > page.clientWidth).map(textOf));
    }
  }
  return lost;
}

// The texts of plots that are clipped, tiny, or on top of another.
function badlyPlacedText() {
  for (const folded of all("details")) folded.open = true;
  return all("figure svg").flatMap((plot) => {
    const labels = all("text", plot).filter(textOf);
    const isBad = (label) =>
      !holds(box(plot), box(label)) || box(label).height < 10 || labels.some((other) => other !== label && overlap(box(label), box(other)));
    return labels.filter(isBad).map(textOf);
  });
}

// What is to be read above each table that has a hint, at either end of its scrolling.
function scrollHints() {
  const hint = (wide) => (left) => {
    wide.scrollLeft = left;
    wide.dispatchEvent(new Event("scroll"));
    return wide.previousElementSibling.checkVisibility() ? textOf(wide.previousElementSibling) : null;
  };
  return all(".wide").map((wide) => [0, 9999].map(hint(wide))).filter((hints) => hints.some(Boolean));
}

// The headings and links of the table that are covered when the focus comes to them, forwards or backwards.
function hiddenOnFocus() {
  const stops = all("#cases button, #cases a").filter((stop) => stop.checkVisibility());
  view.focus();
  const isHidden = (stop) => {
    stop.focus({ focusVisible: true });
    const { left, right, top, bottom } = stop.getClientRects()[0];
    return [[left + 2, top + 2], [right - 2, bottom - 2]].some((corner) => view.document.elementFromPoint(...corner) !== stop);
  };
  return [...stops, ...stops.toReversed()].filter(isHidden).map(textOf);
}

// An engine's cells from top to bottom, after a click on its heading.
function sortedBy(name) {
  all("#cases th button").find((button) => textOf(button) === name).click();
  return column(name);
}

const column = (name) => all("#cases tbody tr").map((row) => textOf(row.cells[texts("#cases th").indexOf(name)]));

// Opens a row's board, and gives the texts of these parts of it.
function opened(row, selector) {
  view.history.replaceState(null, "", `about:srcdoc${all("#cases a")[row].getAttribute("href")}`);
  view.dispatchEvent(new Event("hashchange"));
  return texts(selector);
}

// Every link that leaves the page, with the first board open: its file's name and contents.
function downloads() {
  opened(0, "dialog");
  const links = all("a").filter((link) => !link.getAttribute("href").startsWith("#"));
  return Object.fromEntries(links.map((link) => [link.download, decodeURIComponent(link.href.match(/^data:.*?,(.*)/)[1])]));
}

function found(query) {
  all("#filter")[0].value = query;
  all("#filter")[0].dispatchEvent(new Event("input"));
  const [seed, limit] = ["seed", "limit"].map((name) => texts("#cases th").indexOf(name));
  return all("#cases tbody tr").map((row) => [row.querySelector("a"), row.cells[seed], row.cells[limit]].map(textOf).join(" "));
}
