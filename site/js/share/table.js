// One of a figure's tables, a page of rows at a time.

import { all, make, one } from "../lib/dom.js";

/** Few enough to lay out at once on a phone. A long text's attention has over 60,000. */
const MOST_CELLS = 1500;
const MOST_ROWS = 100;
const DIGITS = new Intl.NumberFormat("en", { maximumSignificantDigits: 4 });

const MARKUP = `<div role="region" tabindex="0"><table><caption></caption><thead></thead><tbody></tbody></table></div>
  <div class="field"><button type="button" data-by="-1">Earlier rows</button><button type="button" data-by="1">Later rows</button>
  <span role="status"></span></div>`;

/** @param {Table["rows"][0][0]} value */
function written(value) {
  if (typeof value !== "number") return value ?? "";
  if (value && Math.abs(value) < 1e-4) return value.toExponential(2).replaceAll("-", "−");
  return (Math.abs(value) >= 1000 ? String(Math.round(value)) : DIGITS.format(value || 0)).replace("-", "−");
}

/** @param {Table["rows"][0]} values @param {"col" | "row"} scope whether all are headings, or only the first */
function row(values, scope) {
  const cells = values.map((value, index) => {
    const heads = (scope === "col" || index === 0) && value !== "";
    return heads ? make("th", { scope }, written(value)) : make("td", {}, written(value));
  });
  return make("tr", {}, ...cells);
}

/** @param {Table} table */
export function drawTable({ title, columns, rows }) {
  const part = make("div", { className: "numbers", innerHTML: MARKUP });
  const size = Math.min(MOST_ROWS, Math.ceil(MOST_CELLS / columns.length));
  const pages = Math.ceil(rows.length / size);
  let page = 0;
  function show() {
    const shown = rows.slice(page * size, (page + 1) * size);
    one(part, "tbody").replaceChildren(...shown.map((values) => row(values, "row")));
    one(part, "[role=status]").textContent =
      `Rows ${page * size + 1} to ${page * size + shown.length} of ${rows.length}`;
    one(part, "[role=region]").scrollTop = 0;
  }
  one(part, "[role=region]").ariaLabel = one(part, "caption").textContent = title;
  one(part, "thead").append(row(columns, "col"));
  for (const button of all(part, "[data-by]")) {
    button.onclick = () => {
      page = (page + Number(button.dataset.by) + pages) % pages;
      show();
    };
  }
  show();
  if (pages < 2) one(part, ".field").remove();
  return part;
}
