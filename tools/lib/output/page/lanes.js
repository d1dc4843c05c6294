// SPDX-License-Identifier: MIT
// Puts a row's items in lanes. No two items of a lane overlap, so it can be searched and summed up.

const LANES_MAX = 256;

/** @typedef {{items: Int32Array, begins: Float64Array, ends: Float64Array, sums: Float64Array}} Lane */

/**
 * The place of the first item, from `low` on, that ends at `time` or later.
 * @param {Lane} lane
 * @param {number} time
 */
export function firstEndingAfter({ ends }, time, low = 0, firstStep = 1) {
  let high = low;

  // The answer is often near, so look further and further ahead before halving.
  for (let step = firstStep; high < ends.length && ends[high] < time; step *= 2) {
    low = high + 1;
    high += step;
  }
  for (high = Math.min(high, ends.length); low < high;) {
    const middle = (low + high) >> 1;
    if (ends[middle] < time) low = middle + 1;
    else high = middle;
  }
  return low;
}

/**
 * `sums` has the time that the items before each place fill.
 * @param {import('./model.js').Track} track
 * @param {number[]} indexes
 * @returns {Lane}
 */
function makeLane(track, indexes) {
  const items = Int32Array.from(indexes);
  const [begins, ends, sums] = [new Float64Array(items.length), new Float64Array(items.length), new Float64Array(items.length + 1)];

  for (let i = 0, free = -Infinity; i < items.length; i++) {
    begins[i] = Math.max(track.begins[items[i]], free);
    ends[i] = free = Math.max(track.ends[items[i]], free);
    sums[i + 1] = sums[i] + ends[i] - begins[i];
  }
  return { items, begins, ends, sums };
}

/**
 * What fits in no lane goes in the last, as far as that is free.
 * @param {import('./model.js').Track} track
 * @param {number[]} indexes
 */
export function makeLanes(track, indexes, most = LANES_MAX) {
  const { begins, ends } = track;
  /** @type {number[][]} */
  const lanes = [];
  const frees = new Float64Array(most).fill(-Infinity);

  indexes.sort((a, b) => begins[a] - begins[b] || ends[b] - ends[a]);
  for (const index of indexes) {
    let lane = 0;
    while (lane < most - 1 && frees[lane] > begins[index]) lane++;
    if (lane === lanes.length) lanes.push([]);
    lanes[lane].push(index);
    frees[lane] = ends[index];
  }
  return lanes.map(lane => makeLane(track, lane));
}
