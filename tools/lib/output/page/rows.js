// SPDX-License-Identifier: MIT
// The timeline's rows, in groups that fold.
import { filterFor, isFiltered } from './filter.js';
import { bytes, figure } from './format.js';
import { firstEndingAfter, makeLanes } from './lanes.js';
import { data, engineName, processName, report, threadName, tracks } from './model.js';
import { state } from './state.js';

/** @typedef {import('./model.js').Item} Item */
/** @typedef {{id: string, label: string, rows: Row[], beginsFolded: boolean}} Group */

const LANES_SHOWN = 4;
const PROCESSES_UNFOLDED = 8;
const PROCESSES_MAX = 200;
const TIDS = 2 ** 22;
const VALUES = ['memory', 'counter', 'frequency'];
const USUAL_COUNTERS = /actual_mhz|gpu_watts|throttled|^(oa.GpuBusy|\w+\.busy_percent)$/;

/** @type {Record<string, number>} */
const LANE_HEIGHTS = { screen: 18, frame: 16, run: 22, request: 13, wait: 16, span: 16, reset: 16, loss: 16 };
const VALUE_HEIGHT = 30;

/** @type {Record<string, string>} */
const ROW_COLUMNS = { run: 'engine', request: 'engine', screen: 'screen', frame: 'owner', span: 'owner', memory: 'owner', counter: 'row' };

export class Row {
  /** @param {import('./model.js').Track} track @param {number} key @param {number[]} indexes */
  constructor(track, key, indexes) {
    this.id = `${track.kind}-${key}`;
    this.track = track;
    this.key = key;
    this.indexes = indexes;
    this.label = '';
    this.note = '';
    this.isValue = VALUES.includes(track.kind);
    this.laneHeight = LANE_HEIGHTS[track.kind] || VALUE_HEIGHT;
    this.max = this.isValue ? indexes.reduce((most, i) => Math.max(most, track.column('value')[i]), 0) : 0;
    this.beginsShown = true;
    /** @type {import('./lanes.js').Lane[] | null} */
    this.madeLanes = null;
  }

  get lanes() {
    return this.madeLanes || (this.madeLanes = makeLanes(this.track, this.indexes, this.isValue ? 1 : undefined));
  }

  get hiddenLanes() {
    return state.expanded.has(this.id) ? 0 : Math.max(this.lanes.length - LANES_SHOWN, 0);
  }

  get canExpand() {
    return this.lanes.length > LANES_SHOWN;
  }

  get isShown() {
    return this.beginsShown !== state.counters.has(this.id);
  }

  /**
   * Gives its lane, and its place in that.
   * @param {number} index
   */
  locate(index) {
    for (const [number, lane] of this.lanes.entries()) {
      const time = this.track.ends[index];
      for (let place = firstEndingAfter(lane, time); place < lane.items.length && (lane.begins[place] <= time || lane.begins[place] === lane.ends[place]); place++)
        if (lane.items[place] === index) return { number, place };
    }
    return null;
  }
}

/** @type {Group[]} */
export let groups = [];

/** @type {Map<string, Row>} */
const rowsById = new Map();

/** @param {import('./model.js').Track} track @returns {(index: number) => number} */
function keysOf(track) {
  if (track.kind === 'wait') {
    const [processes, tids] = [track.column('owner'), track.column('tid')];
    return index => processes[index] * TIDS + tids[index] % TIDS;
  }
  const column = ROW_COLUMNS[track.kind] && track.column(ROW_COLUMNS[track.kind]);
  return column ? index => column[index] : () => 0;
}

/** @param {Item} item */
export const rowOf = ({ track, index }) => rowsById.get(`${track.kind}-${keysOf(track)(index)}`);

/** @param {Row} row */
export const groupOf = row => groups.find(group => group.rows.includes(row));

/** @param {Group} group */
export const isFolded = group => group.beginsFolded !== state.folded.has(group.id);

/** @param {string} kind @param {(row: Row) => string} labelOf */
function rowsOf(kind, labelOf) {
  const track = tracks[kind];
  const [keyOf, passes] = [keysOf(track), filterFor(track)];
  /** @type {Map<number, number[]>} */
  const parts = new Map();

  for (let i = 0; i < track.count; i++) {
    if (!passes(i)) continue;
    const part = parts.get(keyOf(i));
    if (part) part.push(i);
    else parts.set(keyOf(i), [i]);
  }
  return [...parts].map(([key, indexes]) => {
    const row = new Row(track, key, indexes);
    row.label = labelOf(row);
    if (row.isValue) row.note = `0 to ${(kind === 'memory' ? bytes : figure)(row.max)}`;
    return row;
  });
}

/** @param {Row[]} rows @param {(row: Row) => number} keyOf */
function gather(rows, keyOf) {
  /** @type {Map<number, Row[]>} */
  const gathered = new Map();

  for (const row of rows) gathered.set(keyOf(row), [...gathered.get(keyOf(row)) || [], row]);
  return [...gathered];
}

/** @param {number} engine */
const placeInReport = engine => (engine ? data.engines[engine - 1].row : null);

/** @param {Row} row */
function noteMissingLatencies(row) {
  const place = placeInReport(row.key);
  if (place === null || isFiltered()) return;

  const { requests, latency } = report.engines[place];
  if (requests && latency.count !== requests) row.note = `${figure(latency.count || 0)} of ${figure(requests)} have a latency`;
}

function engineGroups() {
  const requests = rowsOf('request', row => `${engineName(row.key)} requests`);

  requests.forEach(noteMissingLatencies);
  return gather([...rowsOf('run', row => `${engineName(row.key)} running`), ...requests], row => row.key)
    .sort(([a], [b]) => Number(placeInReport(a)) - Number(placeInReport(b)))
    .map(([engine, rows]) => ({ id: `engine-${engine}`, label: engineName(engine), rows, beginsFolded: false }));
}

/** @param {Row} row */
function waitsLabel({ key }) {
  const [process, tid] = [Math.floor(key / TIDS), key % TIDS];
  return `waits of ${tid && (!process || data.processes[process - 1].pid !== tid) ? threadName(tid) : processName(process)}`;
}

/** Those that have most to show come first. */
function processGroups() {
  const own = [...rowsOf('wait', waitsLabel), ...rowsOf('span', row => `spans of ${processName(row.key)}`), ...rowsOf('memory', row => `memory of ${processName(row.key)}`)];
  const sizeOf = (/** @type {Row[]} */ rows) => rows.reduce((sum, row) => sum + row.indexes.length, 0);
  const all = gather(own, row => (row.track.kind === 'wait' ? Math.floor(row.key / TIDS) : row.key)).sort(([, a], [, b]) => sizeOf(b) - sizeOf(a));
  const shown = all.slice(0, PROCESSES_MAX).map(([process, rows], place) =>
    ({ id: `process-${process}`, label: processName(process), rows, beginsFolded: place >= PROCESSES_UNFOLDED }));

  return all.length > shown.length ? [...shown, { id: 'others', label: `${figure(all.length - shown.length)} more processes`, rows: all.slice(PROCESSES_MAX).flatMap(([, rows]) => rows), beginsFolded: true }] : shown;
}

function counterRows() {
  const rows = rowsOf('counter', ({ key }) => {
    const { name, pid, process } = report.counters[key];
    return pid === null ? name : `${name} of ${process} (pid ${pid})`;
  });

  for (const row of rows) row.beginsShown = row.max > 0 && report.counters[row.key].pid === null && USUAL_COUNTERS.test(row.label);
  return [...rowsOf('frequency', () => 'frequency_mhz'), ...rows];
}

/** @param {string} id @param {string} label @param {Row[]} rows */
const plainGroup = (id, label, rows) => (rows.length ? [{ id, label, rows, beginsFolded: false }] : []);

/** Call it again whenever the filter changes. */
export function makeRows() {
  groups = [
    ...plainGroup('events', 'Resets and losses', [...rowsOf('reset', () => 'resets'), ...rowsOf('loss', () => 'lost events')]),
    ...plainGroup('screens', 'Screens and frames', [...rowsOf('screen', row => `screen ${row.track.text('screen', row.indexes[0])}`),
      ...rowsOf('frame', row => `frames of ${processName(row.key)}`)]),
    ...engineGroups(),
    ...processGroups(),
    ...plainGroup('counters', 'Counters', counterRows()),
  ];
  rowsById.clear();
  for (const group of groups) for (const row of group.rows) rowsById.set(row.id, row);
}
