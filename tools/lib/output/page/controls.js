// SPDX-License-Identifier: MIT
// The menus above the timeline.
import { element, find, findInput } from './dom.js';
import { choicesOf } from './filter.js';
import { PHASES } from './marks.js';
import { data, tracks } from './model.js';
import { groups } from './rows.js';
import { go, state, toggle } from './state.js';

const MENUS = /** @type {const} */ (['who', 'engine', 'colour']);

/** @param {string} label @param {number} kind its place in choicesOf() @param {(process: ProcessData) => string | null} nameOf */
function choices(label, kind, nameOf) {
  const names = new Map(data.processes.map((process, i) => [choicesOf(process, i)[kind], nameOf(process)]));
  const options = [...names].flatMap(([value, name]) => (name ? [new Option(name, value)] : [])).sort((a, b) => a.text.localeCompare(b.text));

  return options.length ? [element('optgroup', { label }, ...options)] : [];
}

/** @param {'counters' | 'phases'} key @param {string} id @param {string} label @param {boolean} checked */
const checkbox = (key, id, label, checked) => element('label', {}, element('input', { type: 'checkbox', id: `${key}-${id}`, checked, onchange: () => toggle(key, id) }), ` ${label}`);

/** Makes the menus agree with the state. */
export function showChoices() {
  const counters = groups.filter(group => group.id === 'counters').flatMap(group => group.rows);
  const focused = document.activeElement && document.activeElement.id;

  for (const key of MENUS) findInput(`#${key}`).value = state[key];
  find('#counters').hidden = !counters.length;
  find('#counters summary').textContent = `Counters (${counters.filter(row => row.isShown).length} of ${counters.length})`;
  find('#counters div').replaceChildren(...counters.map(row => checkbox('counters', row.id, row.label, row.isShown)));
  find('#phases').hidden = !tracks.request.count;
  find('#phases div').replaceChildren(...Object.entries(PHASES).map(([id, { label }]) => checkbox('phases', id, label, !state.phases.has(id))));

  const again = focused && document.getElementById(focused);
  if (again) again.focus({ preventScroll: true });
}

export function addControls() {
  find('#who').append(new Option('All processes', ''), ...choices('Name', 1, process => process.name),
    ...choices('Cgroup', 2, process => process.cgroup), ...choices('Process', 0, process => process.label));
  find('#engine').append(new Option('All engines', ''), ...data.engines.flatMap(({ name, row }, i) => (row === null ? [] : [new Option(name, String(i + 1))])));
  for (const key of MENUS) find(`#${key}`).addEventListener('change', () => go({ [key]: findInput(`#${key}`).value }));
}
