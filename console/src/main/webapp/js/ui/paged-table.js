import { currentAddress } from '../core/address.js';
import { count } from '../core/format.js';
import { pager, table } from './parts.js';

const PAGE = 100;

const startOfPage = () => Number(currentAddress().parameters.cursor) || 0;

/** The rows that the address asks for. */
export const pageOf = (rows) => rows.slice(startOfPage(), startOfPage() + PAGE);

/** Shows a list that the API gives whole, a page at a time. `otherwise` stands in for an empty one. */
export function pagedTable(name, columns, rows, otherwise, keyOf) {
  if (rows.length === 0) return otherwise;
  const start = startOfPage();
  const shown = pageOf(rows);
  return [
    table(name, columns, shown, keyOf),
    (start > 0 || rows.length > PAGE) && pager(`${count(shown.length)} of ${count(rows.length)}`, start + PAGE < rows.length && String(start + PAGE)),
  ];
}
