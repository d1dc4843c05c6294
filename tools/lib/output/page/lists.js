// SPDX-License-Identifier: MIT
// Every request, wait and frame that the filter passes, as tables. Each is made when it is opened.
import { latencyIn, lengthOf, timeIn } from './describe.js';
import { element, find } from './dom.js';
import { filterFor } from './filter.js';
import { figure, moment, UNKNOWN } from './format.js';
import { engineName, fenceOf, latencyOf, ownerOf, tracks } from './model.js';
import { jumpTo } from './navigate.js';
import { table } from './table.js';

/** @typedef {import('./table.js').Column} Column */

/** @param {import('./model.js').Track} track @returns {Column[]} */
function columnsOf(track) {
  const item = (/** @type {number} */ index) => ({ track, index });
  /** @type {(heading: string, valueOf: Column['valueOf'], show: Column['show']) => Column} */
  const number = (heading, valueOf, show) => ({ heading, className: '', valueOf, show });
  /** @type {(heading: string, valueOf: (index: number) => string | null) => Column} */
  const text = (heading, valueOf) => ({ heading, className: 'text', valueOf, show: index => valueOf(index) || UNKNOWN });
  /** @type {(heading: string, key: string) => Column} */
  const time = (heading, key) => number(heading, index => track.value(key, index), index => timeIn(item(index), key));

  // The button is for the keyboard. Its click is the row's.
  const first = [number('at', index => track.begins[index], index => element('button', { className: 'link' }, moment(track.begins[index]))), text('process', index => ownerOf(item(index)))];
  const request = [text('engine', index => engineName(track.column('engine')[index])), text('request', index => (track.basis('ctx', index) ? fenceOf(item(index)) : null))];
  const length = (/** @type {string} */ heading) => number(heading, index => track.ends[index] - track.begins[index], index => lengthOf(item(index)));

  if (track.kind === 'request') return [...first, ...request, time('queue', 'started_after_ns'), time('run', 'run_ns'), number('latency', latencyOf, index => latencyIn(item(index)))];
  if (track.kind === 'wait') return [...first, ...request, text('through', index => track.text('via', index)), text('main cause', index => track.text('cause', index)), length('length')];
  return [...first, text('kind', index => track.text('name', index)), text('cause', index => track.text('cause', index)),
    time('since the previous', 'since_previous_ns'), time('on the GPU', 'gpu_busy_ns'), time('submit to screen', 'to_screen_ns')];
}

/** @param {string} kind */
function list(kind) {
  const track = tracks[kind];
  const rows = track.filter(filterFor(track));
  const old = /** @type {HTMLDetailsElement | null} */ (document.querySelector(`#${kind}s`));
  const details = element('details', { id: `${kind}s`, hidden: !rows.length, open: Boolean(old && old.open) }, element('summary', {}, `All ${kind}s (${figure(rows.length)})`));

  details.addEventListener('toggle', () => details.append(table(columnsOf(track), rows.sort((a, b) => track.begins[a] - track.begins[b]), index => jumpTo({ track, index }))), { once: true });
  return details;
}

export function showLists() {
  find('#lists').replaceChildren(...['request', 'wait', 'frame'].map(list));
}
