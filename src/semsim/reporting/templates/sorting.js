// A click on a column's heading sorts the table by it: figures from the highest, text from A.
for (const heading of document.querySelectorAll("table:has(tbody tr + tr) th")) {
  const isText = heading.classList.contains("text");
  const text = (row) => row.cells[heading.cellIndex].textContent;
  const figure = (row) => {
    const number = parseFloat(text(row).replaceAll(",", ""));
    return Number.isNaN(number) ? -Number.MAX_VALUE : number;
  };
  const compare = (a, b) => (isText ? text(a).localeCompare(text(b)) : figure(a) - figure(b));
  heading.tabIndex = 0;
  heading.onkeydown = (event) => event.key === "Enter" && heading.click();
  heading.onclick = () => {
    const ascending = heading.ariaSort ? heading.ariaSort === "descending" : isText;
    for (const other of heading.parentElement.cells) other.ariaSort = null;
    heading.ariaSort = ascending ? "ascending" : "descending";
    const body = heading.closest("table").tBodies[0];
    body.append(...[...body.rows].sort((a, b) => (ascending ? compare(a, b) : compare(b, a))));
  };
}
