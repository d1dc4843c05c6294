// SPDX-License-Identifier: MIT
// The keys, which are Perfetto's where it has one for the job, and the help that lists them.
import { element, find } from './dom.js';
import { focusSelection, followFlow, markRange, pan, pinSelection, showAll, step, zoom } from './navigate.js';
import { stepMatch } from './search.js';
import { go } from './state.js';

const PAN_SHARE = 0.15;
const help = /** @type {HTMLDialogElement} */ (find('#help'));

/**
 * Each is what the help calls the keys, what they do, and the action of each.
 * @type {[string, string, Record<string, () => void>][]}
 */
const KEYS = [
  ['W, S or +, -', 'Zoom in and out', { 'w': () => zoom(0.5), 's': () => zoom(2), '+': () => zoom(0.5), '=': () => zoom(0.5), '-': () => zoom(2) }],
  ['A, D', 'Pan', { a: () => pan(-PAN_SHARE), d: () => pan(PAN_SHARE) }],
  ['0', 'Show the whole capture', { 0: showAll }],
  ['F', 'Zoom to the selection', { f: focusSelection }],
  [', and .', 'Select the previous and the next item of the lane', { ',': () => step(-1, 0), '.': () => step(1, 0) }],
  ['Arrows', 'On the timeline, select the nearest item that way', { arrowleft: () => step(-1, 0), arrowright: () => step(1, 0), arrowup: () => step(0, -1), arrowdown: () => step(0, 1) }],
  ['[ and ]', 'Go to what it waited for, and to what waited for it', { '[': () => followFlow(false), ']': () => followFlow(true) }],
  ['M', 'Make a range of the selection, or of the view', { m: markRange }],
  ['P', "Pin the selection's row, or unpin it", { p: pinSelection }],
  ['/', 'Search', { '/': () => find('#search').focus() }],
  ['N, B', 'The next match, and the one before. In the search box: Enter and Shift+Enter.', { n: () => stepMatch(1), b: () => stepMatch(-1) }],
  ['Escape', 'Clear the selection and the range', { escape: () => go({ selected: null, range: null }) }],
  ['?', 'This help', { '?': () => help.showModal() }],
  ['Ctrl and the wheel', 'Zoom round the pointer', {}],
  ['Drag; Shift and drag', 'Make a range; pan', {}],
];

const actions = new Map(KEYS.flatMap(([, , own]) => Object.entries(own)));

/** @param {KeyboardEvent} event */
function onKey(event) {
  const key = event.key.toLowerCase();
  const action = actions.get(key);
  const isTyping = event.target === find('#search');

  // Elsewhere the arrows scroll the page, or choose from a menu.
  if (!action || isTyping || help.open || event.ctrlKey || event.metaKey || event.altKey || (key.startsWith('arrow') && !find('#timeline').contains(document.activeElement))) return;
  event.preventDefault();
  action();
}

export function followKeys() {
  const cell = (/** @type {string} */ text) => element('td', { className: 'text' }, text);

  help.append(element('h2', {}, 'Keys'), element('table', {}, ...KEYS.map(([keys, what]) => element('tr', {}, cell(keys), cell(what)))),
    element('p', {}, element('button', { onclick: () => help.close() }, 'Close')));
  document.addEventListener('keydown', onKey);
  for (const [id, key] of [['zoom-in', 'w'], ['zoom-out', 's'], ['zoom-all', '0'], ['show-help', '?']]) find(`#${id}`).onclick = actions.get(key) || null;
}
