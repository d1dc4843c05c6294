// SPDX-License-Identifier: MIT
// Moving the view and the selection.
import { chainOf, neededBy, needing } from './chain.js';
import { find } from './dom.js';
import { filterFor, isFiltered } from './filter.js';
import { firstEndingAfter } from './lanes.js';
import { beginOf, data, end, endOf, itemsOf, requestOf, start, tracks } from './model.js';
import { groupOf, isFolded, rowOf } from './rows.js';
import { adjust, go, state, toggle, viewOf } from './state.js';
import { placeOf, shownRows } from './timeline.js';

/** @typedef {import('./model.js').Item} Item */

// Of an item's length, on each side of it.
const MARGIN = 0.5;
// An instant is shown among this part of the capture.
const INSTANT_SHARE = 0.05;
const NO_FILTER = { who: '', engine: '' };

/** @param {number} factor */
export function zoom(factor, around = (state.from + state.to) / 2) {
  const wanted = viewOf(0, (state.to - state.from) * factor);

  factor = (wanted.to - wanted.from) / (state.to - state.from);
  adjust(viewOf(around - (around - state.from) * factor, around + (state.to - around) * factor));
}

/** @param {number} share of the view */
export function pan(share) {
  const by = share * (state.to - state.from);
  adjust(viewOf(state.from + by, state.to + by));
}

export const showAll = () => adjust(viewOf(start, end));

/** @param {number} from @param {number} to */
function viewAround(from, to) {
  const margin = (to - from) * MARGIN || (end - start) * INSTANT_SHARE;
  return viewOf(from - margin, to + margin);
}

/**
 * Opens whatever hides an item.
 * @param {Item} item
 */
function uncover(item) {
  const row = rowOf(item);
  const [group, found] = [row && groupOf(row), row && row.locate(item.index)];
  if (!row || !group || !found) return;

  if (isFolded(group) && !state.pinned.has(row.id)) toggle('folded', group.id);
  if (!row.isShown) toggle('counters', row.id);
  if (found.number >= row.lanes.length - row.hiddenLanes) toggle('expanded', row.id);
}

/**
 * Scrolls the rows as little as will show all these, or else the first.
 * @param {Item[]} items
 */
export function scrollTo(items) {
  for (const item of [...items].reverse()) {
    const place = placeOf(item);
    if (place) place.pane.root.scrollTop += Math.min(place.top - 24, 0) + Math.max(place.top + place.row.laneHeight + 6 - place.pane.height, 0);
  }
}

/**
 * Selects an item from anywhere on the page, and shows it with its chain.
 * @param {Item} item
 */
export function jumpTo(item, from = beginOf(item), to = endOf(item)) {
  const { items } = chainOf(item);

  go({ selected: item, ...viewAround(from, to), ...filterFor(item.track)(item.index) ? {} : NO_FILTER });
  items.forEach(uncover);
  scrollTo(items);
  find('#workspace').scrollIntoView({ block: 'nearest' });
  if (document.activeElement !== find('#search')) find('#timeline').focus({ preventScroll: true });
}

/** @param {import('./model.js').Track} track @param {number[]} indexes @param {(index: number) => number} distance */
const nearest = (track, indexes, distance) => itemsOf(track, indexes.length ? [indexes.reduce((best, index) => (distance(index) < distance(best) ? index : best))] : [])[0];

/** @param {string | null} kind @param {number} from @param {number} to @param {Maybe} pid @returns {Item | undefined} */
function itemOfFinding(kind, from, to, pid) {
  const track = tracks[{ hitch: 'frame', leak: 'memory' }[kind || ''] || kind || ''];
  if (!track) return undefined;

  const processes = track.column('owner');
  const own = track.filter(index => (pid === null || !processes[index] || data.processes[processes[index] - 1].pid === pid) && (kind !== 'hitch' || track.text('name', index) === 'hitch'));
  if (kind === 'leak') return nearest(track, own.filter(index => track.begins[index] < to), index => to - track.begins[index]);
  return nearest(track, own, index => Math.abs(track.ends[index] - to) + (kind === 'hitch' ? 0 : Math.abs(track.begins[index] - from)));
}

/**
 * For what the report tells of. `time` is on the capture's own clock.
 * @param {string | null} kind
 * @param {Maybe} time
 * @param {Maybe} length
 * @param {Maybe} pid
 */
export function jumpToFinding(kind, time, length, pid = null) {
  const from = time === null ? start : time - data.origin;
  const to = kind === 'reset' ? from : from + (length || 0);
  const item = itemOfFinding(kind, from, to, pid);

  // Its cause may be anyone's.
  if (isFiltered()) go(NO_FILTER);
  if (item && time === null) jumpTo(item);
  else if (item) jumpTo(item, from, to);
  else if (time === null) find('#notes').scrollIntoView();
  else {
    go({ selected: null, ...viewAround(from, to) });
    find('#workspace').scrollIntoView({ block: 'nearest' });
  }
}

/**
 * Selects an item, and moves the view only if it is out of sight.
 * @param {Item | undefined} item
 */
function stepTo(item) {
  if (!item) return;
  const length = state.to - state.from;
  const isInSight = endOf(item) >= state.from && beginOf(item) <= state.to;

  adjust({ selected: item, ...isInSight ? {} : viewOf(beginOf(item) - length / 2, beginOf(item) + length / 2) });
  uncover(item);
  scrollTo([item]);
}

/** @param {import('./rows.js').Row} row @param {number} number @param {number} time */
function itemNear({ track, lanes }, number, time) {
  const lane = lanes[number];
  return { track, index: lane.items[Math.min(firstEndingAfter(lane, time), lane.items.length - 1)] };
}

/**
 * To the next or the previous item of the lane, or with `down` to the nearest item of another lane.
 * @param {number} along
 * @param {number} down
 */
export function step(along, down) {
  const rows = shownRows();
  const row = state.selected && rowOf(state.selected);
  const found = state.selected && row && rows.includes(row) && row.locate(state.selected.index);

  if (!state.selected || !row || !found) {
    if (rows.length) stepTo(itemNear(rows[0], 0, state.from));
    return;
  }
  const [index, other] = [row.lanes[found.number].items[found.place + along], rows[rows.indexOf(row) + down]];
  if (!down) stepTo(index === undefined ? undefined : { track: row.track, index });
  else if (row.lanes[found.number + down]) stepTo(itemNear(row, found.number + down, beginOf(state.selected)));
  else if (other) stepTo(itemNear(other, down > 0 ? 0 : other.lanes.length - other.hiddenLanes - 1, beginOf(state.selected)));
}

/**
 * To what the selection waited for, or to what waited for it.
 * @param {boolean} isForward
 */
export function followFlow(isForward) {
  const request = state.selected && requestOf(state.selected);
  if (!state.selected || !request) return;

  const isNeedy = ['wait', 'frame'].includes(state.selected.track.kind);
  if (isNeedy) stepTo(isForward ? undefined : request);
  else stepTo((isForward ? needing : neededBy)(request)[0]);
}

export function focusSelection() {
  if (state.selected) jumpTo(state.selected);
  else if (state.range) adjust(viewAround(state.range[0], state.range[1]));
}

/** The selection, or else the view, becomes the range. */
export function markRange() {
  const [from, to] = state.selected ? [beginOf(state.selected), endOf(state.selected)] : [state.from, state.to];
  go({ range: [Math.round(from), Math.max(Math.round(to), Math.round(from) + 1)] });
}

export function pinSelection() {
  const row = state.selected && rowOf(state.selected);
  if (row) toggle('pinned', row.id);
}
