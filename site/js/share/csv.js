// A figure's numbers for a spreadsheet.

import Papa from "papaparse";
import { Problem } from "../lib/problem.js";
import { linkTo } from "./links.js";

/** Text that a spreadsheet would run. Papa Parse's own pattern misses text with a line break in it. */
const FORMULA = /^\s*[=+\-@＝＋－＠]|^[\t\r]/;
/** Without this mark, Excel does not read a file as UTF-8. */
const BOM = "\ufeff";

/** @param {import("./snapshot.js").Snapshot} shot */
export async function csv(shot) {
  const tables = await shot.tables;
  if (!tables.length) throw new Problem("This figure has no table of numbers.");
  const rows = [
    ["Figure", shot.title],
    ["Sentence", shot.sentence],
    ...shot.facts,
    ["Link", linkTo(shot)],
    ...tables.flatMap(({ title, columns, rows }) => [[], [title], columns, ...rows]),
  ];
  return new Blob([BOM, Papa.unparse(rows, { escapeFormulae: FORMULA }), "\r\n"], { type: "text/csv" });
}
