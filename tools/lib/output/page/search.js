// SPDX-License-Identifier: MIT
// A list of matches, from a search or a histogram's bar, and the steps through it.
import { find, findInput } from './dom.js';
import { filterFor } from './filter.js';
import { figure } from './format.js';
import { beginOf, data, itemsOf, tracks } from './model.js';
import { jumpTo } from './navigate.js';
import { adjust, state } from './state.js';

/** @typedef {import('./model.js').Item} Item */

/**
 * Null until the query has been looked for.
 * @type {Item[] | null}
 */
let matches = null;
let place = -1;

/** @param {import('./model.js').Track} track @param {(index: number) => boolean} test */
function matching(track, test) {
  const passes = filterFor(track);
  return itemsOf(track, track.filter(index => test(index) && passes(index)));
}

/** @param {string} query */
function search(query) {
  const { request, span } = tracks;
  const fence = /^(\d+):(\d+)$/.exec(query);
  const has = (/** @type {string | null} */ text) => (text || '').toLowerCase().includes(query.toLowerCase());

  if (fence) return matching(request, index => request.column('ctx')[index] === Number(fence[1]) && request.column('seqno')[index] === Number(fence[2]));
  const isNamed = [false, ...data.processes.map(process => has(process.label))];
  return [...matching(request, index => isNamed[request.column('owner')[index]]), ...matching(span, index => has(span.text('name', index)))];
}

/** @param {Item[]} items */
export function setMatches(items) {
  matches = items.sort((a, b) => beginOf(a) - beginOf(b));
  place = -1;
}

/** @param {number} by 1 or -1 */
export function stepMatch(by) {
  if (!matches && state.query.trim()) setMatches(search(state.query.trim()));
  if (!matches) return;
  if (matches.length) {
    place = (Math.max(place + by, -1) + matches.length) % matches.length;
    jumpTo(matches[place]);
  }
  find('#matches').textContent = matches.length ? `${figure(place + 1)} of ${figure(matches.length)}` : 'no match';
}

export function forgetMatches() {
  matches = null;
  find('#matches').textContent = '';
  findInput('#search').value = state.query;
}

export function addSearch() {
  const input = findInput('#search');

  input.addEventListener('input', () => adjust({ query: input.value }));
  input.addEventListener('keydown', event => {
    if (event.key === 'Enter') stepMatch(event.shiftKey ? -1 : 1);
    if (event.key === 'Escape') find('#timeline').focus();
  });
  find('#next').addEventListener('click', () => stepMatch(1));
  find('#previous').addEventListener('click', () => stepMatch(-1));
}
