// SPDX-License-Identifier: MIT
// A table that sorts by any column, and shows its rows a part at a time.
import { element, link } from './dom.js';
import { figure } from './format.js';

/**
 * A row is known by a number. A value of null is unknown, and goes last.
 * @typedef {{heading: string, className: string, valueOf: (row: number) => number | string | null, show: (row: number) => Node | string}} Column
 */

const ROWS_AT_A_TIME = 25;

/** @param {number[]} rows @param {Column} column @param {number} direction */
function sorted(rows, column, direction) {
  const values = rows.map(column.valueOf);

  return rows.map((_, place) => place).sort((first, second) => {
    const [a, b] = [values[first], values[second]];
    return a === null || b === null ? Number(a === null) - Number(b === null) : direction * (Number(a > b) - Number(a < b));
  }).map(place => rows[place]);
}

/** @param {Column[]} columns @param {number[]} rows @param {((row: number) => void) | null} open what a click on a row does */
export function table(columns, rows, open = null) {
  const body = element('tbody');
  const more = link('', () => fill(body.rows.length + 4 * ROWS_AT_A_TIME));

  /** @param {number} count */
  function fill(count) {
    body.replaceChildren(...rows.slice(0, count).map(row => element('tr', { onclick: open && (() => open(row)) },
      ...columns.map(({ className, show }) => element('td', { className }, show(row))))));
    Object.assign(more, { hidden: count >= rows.length, textContent: `Show more of the ${figure(rows.length)}` });
  }

  /**
   * The largest number comes first, and names from A.
   * @param {number} place
   */
  function sortBy(place) {
    const was = headings[place].getAttribute('aria-sort');
    const ascends = was ? was === 'descending' : Boolean(columns[place].className);

    for (const heading of headings) heading.removeAttribute('aria-sort');
    headings[place].setAttribute('aria-sort', ascends ? 'ascending' : 'descending');
    rows = sorted(rows, columns[place], ascends ? 1 : -1);
    fill(body.rows.length);
  }

  const headings = columns.map(({ heading, className }, place) => element('th', { className }, heading && link(heading, () => sortBy(place))));
  fill(ROWS_AT_A_TIME);
  return element('div', { className: 'scrolls' }, element('table', {}, element('thead', {}, element('tr', {}, ...headings)), body), more);
}
