function compare(a, b) {
  return Number.isNaN(a - b) ? a.localeCompare(b, undefined, { numeric: true }) : a - b;
}

for (const heading of document.querySelectorAll(".sortable thead th")) {
  heading.querySelector("button").addEventListener("click", () => {
    const sign = heading.getAttribute("aria-sort") === "ascending" ? -1 : 1;
    for (const other of heading.parentElement.children) other.removeAttribute("aria-sort");
    heading.setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
    const body = heading.closest("table").tBodies[0];
    const value = (row) => row.cells[heading.cellIndex].dataset.value;
    // Rows with no value go last, whichever way the rest run.
    const rows = [...body.rows].sort((a, b) => !value(a) - !value(b) || sign * compare(value(a), value(b)));
    for (const row of rows) body.append(row);
  });
}
