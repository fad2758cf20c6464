// Uses the report as a reader would, and leaves what it saw in an `output` element.
(async () => {
  // Chromium prints the page once it has loaded, which an unfinished frame delays. A virtual clock will
  // not do: it can run out before the repaint that a dialog's `close` event waits for.
  const unfinished = document.body.appendChild(document.createElement("iframe")).contentDocument.open();
  const all = (selector) => [...document.querySelectorAll(selector)];
  const after = (target, event, act) => new Promise((done) => { target.addEventListener(event, done, { once: true }); act(); });
  const follow = (link) => after(window, "hashchange", () => link.click());
  const dialog = all("dialog")[0];
  const close = () => after(window, "hashchange", () => dialog.querySelector("button").click());
  const seen = { errors };
  try {
    seen.title = all("h1")[0].textContent;
    seen.firstSection = all("section")[0].id;
    seen.visiblePlots = all("figure svg").filter((plot) => plot.getBoundingClientRect().height > 100).length;

    const heading = all("#cases th").find((cell) => cell.textContent === "sat");
    const times = () => all("#cases tbody tr").map((row) => row.cells[heading.cellIndex].textContent);
    for (const order of ["ascending", "descending"]) {
      heading.firstChild.click();
      seen[order] = times();
    }
    all("#filter")[0].value = "3X3 optimal";
    all("#filter")[0].dispatchEvent(new Event("input"));
    seen.filtered = times();

    await follow(all("#cases a")[0]);
    seen.verdict = all("#verdict")[0].textContent;
    const middles = [20, 60, 100].map((y) => [20, 60, 100].map((x) => new DOMPoint(x, y)));
    const isWall = (point) => all("#picture .tile:not([fill='#ffffff'])").some((tile) => tile.isPointInFill(point));
    seen.walls = middles.map((row) => row.map((point) => (isWall(point) ? "X" : ".")).join("") + "\n").join("");
    seen.pieces = middles.flat().filter((point) => !isWall(point) && all("#picture .piece").some((piece) => piece.isPointInStroke(point))).length;
    await close();
    await follow(all("#cases a")[0]);
    seen.opensAgain = dialog.open;

    await close();
    await follow(all("#disagreements a")[0]);
    seen.disputedMessage = all("dialog .message").map((cell) => cell.textContent).join("");
    seen.injected = all("img, b").length;
  } catch (error) {
    errors.push(String(error));
  }
  document.body.append(Object.assign(document.createElement("output"), { textContent: JSON.stringify(seen) }));
  unfinished.close();
})();
