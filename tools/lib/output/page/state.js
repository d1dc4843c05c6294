// SPDX-License-Identifier: MIT
// What the reader has chosen. All of it is in the address, so that a link, a reload and Back work.
import { end, start, tracks } from './model.js';

const SHORTEST_NS = 200;
const ADDRESS_DELAY_MS = 200;
const TEXTS = /** @type {const} */ (['who', 'engine', 'query', 'colour']);
const SETS = /** @type {const} */ (['pinned', 'folded', 'expanded', 'counters', 'phases']);

function defaults() {
  return {
    from: start,
    to: end,
    /** @type {import('./model.js').Item | null} */
    selected: null,
    /** @type {number[] | null} */
    range: null,
    who: '',
    engine: '',
    query: '',
    colour: 'process',

    // Each of these has the ids of the things that differ from how they begin.
    /** @type {Set<string>} */ pinned: new Set(),
    /** @type {Set<string>} */ folded: new Set(),
    /** @type {Set<string>} */ expanded: new Set(),
    /** @type {Set<string>} */ counters: new Set(),
    /** @type {Set<string>} */ phases: new Set(),
  };
}

/** @typedef {ReturnType<typeof defaults>} State */

export const state = defaults();

/** @type {[string[], () => void][]} */
const listeners = [];
let addressTimer = 0;

/**
 * Listeners are called in the order in which they were added.
 * @param {(keyof State)[]} keys
 * @param {() => void} listener
 */
export function onChange(keys, listener) {
  listeners.push([keys, listener]);
}

/**
 * The nearest view that lies within the capture.
 * @param {number} from
 * @param {number} to
 */
export function viewOf(from, to) {
  const length = Math.min(Math.max(to - from, SHORTEST_NS), Math.max(end - start, SHORTEST_NS));

  from = Math.max(Math.min((from + to - length) / 2, end - length), start);
  return { from, to: from + length };
}

function address() {
  const words = new URLSearchParams();
  const usual = defaults();

  if (state.from !== start || state.to < end) words.set('view', `${Math.round(state.from)}_${Math.round(state.to)}`);
  if (state.selected) words.set('selected', `${state.selected.track.kind}_${state.selected.index}`);
  if (state.range) words.set('range', state.range.join('_'));
  for (const key of TEXTS) if (state[key] !== usual[key]) words.set(key, state[key]);
  for (const key of SETS) for (const id of state[key]) words.append(key, id);
  return `#${words}`;
}

function writeAddress() {
  clearTimeout(addressTimer);
  addressTimer = 0;
  history.replaceState(null, '', address());
}

/** @param {Partial<State>} changes */
function apply(changes) {
  Object.assign(state, changes);
  for (const [keys, listener] of listeners) if (keys.some(key => key in changes)) listener();
}

/**
 * For a small change, such as a step of a zoom, which Back passes over.
 * @param {Partial<State>} changes
 */
export function adjust(changes) {
  apply(changes);
  addressTimer = addressTimer || setTimeout(writeAddress, ADDRESS_DELAY_MS);
}

/**
 * For a change that Back undoes.
 * @param {Partial<State>} changes
 */
export function go(changes) {
  if (addressTimer) writeAddress();
  apply(changes);
  if (address() !== (location.hash || '#')) history.pushState(null, '', address());
}

/** @param {typeof SETS[number]} key @param {string} id */
export function toggle(key, id) {
  const set = new Set(state[key]);

  if (!set.delete(id)) set.add(id);
  adjust({ [key]: set });
}

/** @param {string | null} text */
function readInterval(text) {
  const times = (text || '').split('_').map(time => Math.min(Math.max(Number(time), start), end));
  return times.length === 2 && times.every(Number.isFinite) && times[0] < times[1] ? times : null;
}

/** Whatever it cannot understand stays as it begins. */
export function readAddress() {
  const words = new URLSearchParams(location.hash.slice(1));
  const [kind, number] = (words.get('selected') || '').split('_');
  const [track, index] = [tracks[kind], Number(number)];
  const view = readInterval(words.get('view'));
  const read = defaults();

  clearTimeout(addressTimer);
  addressTimer = 0;
  if (view) Object.assign(read, viewOf(view[0], view[1]));
  if (track && Number.isInteger(index) && index >= 0 && index < track.count) read.selected = { track, index };
  read.range = readInterval(words.get('range'));
  for (const key of TEXTS) read[key] = words.get(key) || read[key];
  for (const key of SETS) read[key] = new Set(words.getAll(key));
  apply(read);
}
