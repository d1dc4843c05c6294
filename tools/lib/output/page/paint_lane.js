// SPDX-License-Identifier: MIT
// Draws one lane. The work is bounded by its pixels, however many items it has.
import { coloursOf, ownerColour, theme } from './colours.js';
import { firstEndingAfter } from './lanes.js';
import { paintBox, paintLabel, paintPhase, paintTriangle, phasesOf } from './marks.js';
import { processName } from './model.js';
import { state } from './state.js';

/** @typedef {import('./marks.js').Pen} Pen */
/** @typedef {import('./lanes.js').Lane} Lane */
/** @typedef {import('./rows.js').Row} Row */

// Narrower items are only pixels of a strip, which is much quicker than a box for each.
const WIDE_PIXELS = 8;
const NAMED_PIXELS = 48;
// A pixel shows one of its last few items, which the search for its end has just read.
const CHOICES = 8;

const stripCanvas = document.createElement('canvas');
const stripPen = /** @type {Pen} */ (stripCanvas.getContext('2d'));
let strip = new ImageData(1, 1);

/** @param {number} time @param {number} width */
export const xOf = (time, width) => Math.min(Math.max((time - state.from) / (state.to - state.from) * width, -2), width + 2);

/** @param {import('./model.js').Track} track @returns {(index: number) => boolean} */
function inferenceOf(track) {
  if (track.kind !== 'run' && track.kind !== 'request') return () => false;

  // This is asked for every pixel, so the columns are looked up once.
  const [column, { texts }] = [track.column(track.kind === 'run' ? 'basis' : 'end_basis'), track];
  return index => texts.at(column[index]) === 'inferred' || (track.kind === 'request' && track.isInferred('started_after_ns', index));
}

/** @param {import('./model.js').Track} track @param {number} index */
function labelOf(track, index) {
  if (track.kind === 'span' || track.kind === 'frame') return track.text('name', index) || '';
  return track.kind === 'wait' ? track.text('cause', index) || 'wait' : processName(track.column('owner')[index]);
}

/** @param {Pen} pen @param {Row} row @param {number} index @param {number} top @param {number} width @param {string} colour */
export function paintItem(pen, { track, laneHeight }, index, top, width, colour) {
  const [left, right, height] = [xOf(track.begins[index], width), xOf(track.ends[index], width), laneHeight - 1];

  if (track.kind === 'request') {
    for (const [phase, begin, end, isInferred] of phasesOf(index))
      if (end > Math.max(begin, state.from) && begin < state.to && !state.phases.has(phase))
        paintPhase(pen, phase, xOf(begin, width), xOf(end, width), top, height, colour, isInferred);
    return;
  }
  paintBox(pen, left, right, top, height, colour, inferenceOf(track)(index));
  if (right - left > NAMED_PIXELS) paintLabel(pen, labelOf(track, index), Math.max(left, 0), right, top + height / 2);
}

/** @param {number} width */
function emptyStrip(width) {
  if (strip.width !== width) {
    strip = new ImageData(width, 1);
    Object.assign(stripCanvas, { width, height: 1 });
  }
  return new Uint32Array(strip.data.buffer).fill(0);
}

/** @param {Pen} pen @param {number} top @param {number} height @param {number[]} hatched the first and last pixel of each inferred stretch */
function paintStrip(pen, top, height, hatched) {
  stripPen.putImageData(strip, 0, 0);
  pen.imageSmoothingEnabled = false;
  pen.drawImage(stripCanvas, 0, top, strip.width, height);
  pen.fillStyle = theme.hatching;
  for (let i = 0; i < hatched.length; i += 2) pen.fillRect(hatched[i], top, hatched[i + 1] - hatched[i], height);
}

/**
 * Where several items share a pixel, one is drawn, as dark as they are dense.
 * @param {Pen} pen
 * @param {Row} row
 * @param {Lane} lane
 * @param {number} top
 * @param {number} width
 */
function paintBars(pen, row, lane, top, width) {
  const { items, begins, ends, sums } = lane;
  const [colourOf, isInferred, scale] = [coloursOf(row.track), inferenceOf(row.track), width / (state.to - state.from)];
  const { from, to } = state;
  const pixels = emptyStrip(width);
  /** @type {number[]} */
  const hatched = [];
  let [hasStrip, isHatching] = [false, false];

  for (let i = firstEndingAfter(lane, from), next, stride = 1; i < items.length && begins[i] <= to; i = next) {
    next = i + 1;
    if ((ends[i] - begins[i]) * scale >= WIDE_PIXELS) {
      paintItem(pen, row, items[i], top, width, colourOf(items[i]).css);
      isHatching = false;
      continue;
    }

    const x = Math.min(Math.max(Math.floor((begins[i] - from) * scale), 0), width - 1);
    next = Math.max(firstEndingAfter(lane, from + (x + 1) / scale, i, stride), next);
    stride = next - i;
    const stop = Math.min(Math.max(Math.floor((ends[next - 1] - from) * scale), x + 1), width);
    // A fixed choice could hide periodic work.
    const index = items[next - 1 - (Math.imul(x, 0x9e3779b1) >>> 8) % Math.min(next - i, CHOICES)];
    const alpha = next === i + 1 ? 255 : 100 + Math.min((sums[next] - sums[i]) * scale, 1) * 155;

    for (let pixel = x, colour = alpha << 24 | colourOf(index).pixel; pixel < stop; pixel++) pixels[pixel] = colour;
    hasStrip = true;
    if (!isInferred(index)) isHatching = false;
    else if (isHatching) hatched[hatched.length - 1] = stop;
    else isHatching = hatched.push(x, stop) > 0;
  }
  if (hasStrip) paintStrip(pen, top, row.laneHeight - 1, hatched);
}

/**
 * Each pixel has the highest value in it. A value of 0 is a thin line, and an unknown one is nothing.
 * @param {Pen} pen
 * @param {Row} row
 * @param {Lane} lane
 * @param {number} top
 * @param {number} width
 */
function paintValues(pen, row, lane, top, width) {
  const [values, height] = [row.track.column('value'), row.laneHeight - 1];
  const talls = new Uint8Array(width + 1);

  for (let i = firstEndingAfter(lane, state.from); i < lane.items.length && lane.begins[i] <= state.to; i++) {
    const tall = Math.max(Math.round(height * values[lane.items[i]] / (row.max || 1)), 1);
    const left = Math.max(Math.floor(xOf(lane.begins[i], width)), 0);
    for (let x = left, right = Math.min(Math.max(Math.floor(xOf(lane.ends[i], width)), left + 1), width); x < right; x++) talls[x] = Math.max(talls[x], tall);
  }
  pen.fillStyle = row.track.kind === 'memory' ? ownerColour(row.key).css : ownerColour(0).css;
  for (let x = 1, left = 0; x <= width; x++) {
    if (talls[x] === talls[left]) continue;
    pen.fillRect(left, top + height - talls[left], x - left, talls[left]);
    left = x;
  }
}

/** @param {Pen} pen @param {Row} row @param {Lane} lane @param {number} top @param {number} width */
function paintHitches(pen, { track }, lane, top, width) {
  for (let i = firstEndingAfter(lane, state.from), last = -Infinity; i < lane.items.length && lane.begins[i] <= state.to; i++) {
    if (track.text('name', lane.items[i]) !== 'hitch' || xOf(lane.ends[i], width) < last + 5) continue;
    last = xOf(lane.ends[i], width);
    paintTriangle(pen, last, top - 2, theme.ink);
  }
}

/** @param {Pen} pen @param {Row} row @param {Lane} lane @param {number} top @param {number} width */
export function paintLane(pen, row, lane, top, width) {
  if (row.isValue) paintValues(pen, row, lane, top, width);
  else if (row.track.kind !== 'reset' && row.track.kind !== 'loss') paintBars(pen, row, lane, top, width);
  if (row.track.kind === 'frame') paintHitches(pen, row, lane, top, width);
}
