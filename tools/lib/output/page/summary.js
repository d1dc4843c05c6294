// SPDX-License-Identifier: MIT
// The report's own tables and notes.
import { element, find, link } from './dom.js';
import { bytes, duration, figure, marked, moment, percent, UNKNOWN } from './format.js';
import { data, report } from './model.js';
import { jumpToFinding } from './navigate.js';
import { table } from './table.js';

const SENTENCE_LENGTH = 60;

/** @type {Record<string, (value: number) => string>} */
const FORMATS = { ns: duration, bytes, number: figure, percent };

/** @param {CellData} cell @param {string | null} linksTo @param {Maybe} pid */
function show([unit, value, isInferred, length = null], linksTo, pid) {
  if (value === null) return UNKNOWN;
  if (typeof value === 'string') return value;
  return unit === 'link' ? link(`at ${moment(value - data.origin)}`, () => jumpToFinding(linksTo, value, length, pid)) : marked(FORMATS[unit](value), isInferred);
}

/** @param {TableData} about */
function section({ title, linksTo, headings, rows, count }) {
  const pidOf = (/** @type {number} */ row) => {
    const finding = report.findings.find(({ explanation }) => rows[row].some(([, value]) => value === explanation));
    return finding ? finding.pid : null;
  };
  const columns = headings.map((heading, place) => ({
    heading,
    className: rows.some(row => String(row[place][1]).length > SENTENCE_LENGTH) ? 'sentence' : rows.some(row => row[place][0] === 'text') ? 'text' : '',
    valueOf: (/** @type {number} */ row) => rows[row][place][1],
    show: (/** @type {number} */ row) => show(rows[row][place], linksTo, pidOf(row)),
  }));

  return element('section', {}, element('h2', {}, title), table(columns, rows.map((_, row) => row)),
    count > rows.length ? element('p', {}, `And ${count - rows.length} more; --format json has them all.`) : '');
}

export function showSummary() {
  find('#summary').append(...data.tables.filter(({ count }) => count).map(section), element('h2', { id: 'notes' }, 'Notes'),
    element('ul', {}, ...['~ is inferred, - unknown, and the rest measured.', ...report.notes].map(note => element('li', {}, note))));
}
