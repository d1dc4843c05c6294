// SPDX-License-Identifier: MIT
// The capture: its report, its tracks, and the names of things. Times are nanoseconds from its origin.
import { unpack } from './columns.js';
import { find } from './dom.js';

/** @typedef {import('./columns.js').Track} Track */
/** @typedef {{track: Track, index: number}} Item */

/** @type {PageData} */
export const data = JSON.parse(find('#data').textContent || '');
export const { report } = data;
export const start = data.start;
export const end = start + Math.max(report.duration_ns, 1);

/**
 * By kind. It is empty until load() has finished.
 * @type {Record<string, Track>}
 */
export const tracks = Object.create(null);

const threadNames = new Map(data.threads);

export async function load() {
  for (const track of await unpack(find('#columns').textContent || '', data.tracks, end)) tracks[track.kind] = track;
  find('#columns').remove();

  // A frequency holds until the next.
  const { begins, ends, count } = tracks.frequency;
  for (let i = 0; i < count; i++) ends[i] = i + 1 < count ? begins[i + 1] : Math.max(end, begins[i]);
}

/** @param {number} number a process's index plus one, or 0 */
export const processName = number => (number ? data.processes[number - 1].label : 'driver or unknown');

/** @param {number} number an engine's index plus one, or 0 */
export const engineName = number => (number ? data.engines[number - 1].name : 'an unknown engine');

/** @param {number} tid */
export const threadName = tid => `${threadNames.get(tid) || 'thread'} (tid ${tid})`;

/** @param {Item} item */
export const beginOf = ({ track, index }) => track.begins[index];

/** @param {Item} item */
export const endOf = ({ track, index }) => track.ends[index];

/** @param {Item} item */
export const isFinished = ({ track, index }) => track.hasEnded(index) && !(track.kind === 'wait' && track.column('unfinished')[index]);

/** @param {Item} item */
export const ownerOf = ({ track, index }) => processName(track.column('owner')[index]);

/** @param {Item | null} a @param {Item | null} b */
export const isSame = (a, b) => Boolean(a && b && a.track === b.track && a.index === b.index);

/** @param {Track} track @param {number[]} indexes @returns {Item[]} */
export const itemsOf = (track, indexes) => indexes.map(index => ({ track, index }));

/**
 * The items of a track that belong to the request with that serial.
 * @param {Track} track
 * @param {number} serial
 */
export const withSerial = (track, serial) => itemsOf(track, serial ? track.where('serial', serial) : []);

/**
 * The request that an item belongs to, if it is in the capture.
 * @param {Item} item
 * @returns {Item | undefined}
 */
export const requestOf = ({ track, index }) => withSerial(tracks.request, track.column('serial')[index])[0];

/**
 * Of an item that has a ctx.
 * @param {Item} item
 */
export const fenceOf = ({ track, index }) => `${track.column('ctx')[index]}:${track.column('seqno')[index]}`;

/** @param {Item} request */
export const requestName = request => `request ${fenceOf(request)} on ${engineName(request.track.column('engine')[request.index])}`;

/**
 * Null unless the request is known to have completed.
 * @param {number} index
 */
export function latencyOf(index) {
  const { request } = tracks;
  return request.hasEnded(index) && request.basis('end_basis', index) ? request.ends[index] - request.begins[index] : null;
}

/** @param {number} index */
export const latencyIsInferred = index => tracks.request.text('end_basis', index) === 'inferred';
