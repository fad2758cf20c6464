// Tables that are larger than their window: each says so, and keeps the keyboard's focus in sight.

function watchScrolling(wide) {
  const hint = Object.assign(document.createElement("p"), { className: "aside scrolls" });
  wide.before(hint);
  const update = () => {
    const hasLeft = wide.scrollLeft > 1;
    const hasRight = wide.scrollLeft + wide.clientWidth < wide.scrollWidth - 1;
    hint.hidden = !hasLeft && !hasRight;
    hint.textContent = `${hasLeft ? "← " : ""}Scroll for more columns${hasRight ? " →" : ""}`;
    wide.classList.toggle("more-left", hasLeft);
    wide.classList.toggle("more-right", hasRight);
    if (hint.hidden) wide.removeAttribute("tabindex");
    else wide.tabIndex = 0;
  };
  const sizes = new ResizeObserver(update);
  for (const node of [wide, wide.firstElementChild]) sizes.observe(node);
  wide.addEventListener("scroll", update);
  wide.addEventListener("focusin", ({ target }) => uncover(wide, target));
  update();
}

// A browser takes what lies under the pinned column or header to be in sight.
function uncover(wide, focused) {
  const cell = focused.closest("th, td");
  // A button that moved under the mouse would lose its click.
  if (!cell || !focused.matches(":focus-visible")) return;
  const table = cell.closest("table");
  const [own, frame, column, header] = [cell, wide, cell.parentNode.cells[0], table.tHead].map((node) => node.getBoundingClientRect());
  if (cell.cellIndex > 0) {
    wide.scrollLeft += Math.min(own.left - column.right, Math.max(0, own.right - frame.left - wide.clientWidth));
  }
  if (!table.tHead.contains(cell)) {
    wide.scrollTop += Math.min(own.top - header.bottom, Math.max(0, own.bottom - frame.top - wide.clientHeight));
  }
}

