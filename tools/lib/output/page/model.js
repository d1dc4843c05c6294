// SPDX-License-Identifier: MIT
// The page's data as rows of lanes. No two items of a lane overlap, so it can be searched.
/* exported model, firstEndingAfter, phasesOf, MEASURED, INFERRED */
/* global processName */

const INFERRED = 1;
const MEASURED = 2;
const BASES = { inferred: INFERRED, measured: MEASURED };
const PROCESS_ROWS_MAX = 12;
const MEMORY_ROWS_SHOWN = 5;

function firstEndingAfter(lane, time) {
  let low = 0;
  for (let high = lane.ends.length; low < high;) {
    const middle = (low + high) >> 1;
    if (lane.ends[middle] < time) low = middle + 1;
    else high = middle;
  }
  return low;
}

// Each phase is [name, begin, end, whether it is inferred].
function phasesOf(request) {
  const ready = request.ready === null ? request.begin : Math.min(request.ready, request.end);
  const start = Math.min(Math.max(request.start, ready), request.end);
  const startIsInferred = request.startBasis !== MEASURED;
  const endIsInferred = request.endBasis !== MEASURED;
  const phases = [['dependencies', request.begin, ready, false]];

  if (request.start === null) phases.push([request.hasEnded && !request.endBasis ? 'not retired' : 'in flight', ready, request.end, endIsInferred]);
  else phases.push(['queued', ready, start, startIsInferred], ['running', start, request.end, startIsInferred || endIsInferred]);
  return phases;
}

function groupBy(items, keyOf) {
  const groups = new Map();
  for (const item of items) {
    const key = keyOf(item);
    if (!groups.has(key)) groups.set(key, []);
    groups.get(key).push(item);
  }
  return groups;
}

// What fits in no lane shows in the last, as far as that is free.
function makeRow({ kind, lanes: lanesMax }, label, items) {
  const lanes = [];
  items.sort((a, b) => a.begin - b.begin || b.end - a.end);
  const row = { kind, label, lanes, crowded: 0 };

  for (const item of items) {
    let lane = lanes.find(other => other.ends[other.ends.length - 1] <= item.begin);
    if (!lane && lanes.length < lanesMax) lanes.push(lane = { items: [], begins: [], ends: [], sums: [0] });
    lane = lane || lanes[lanes.length - 1];

    const begin = lane.ends.length ? Math.max(item.begin, lane.ends[lane.ends.length - 1]) : item.begin;
    row.crowded += begin > item.begin;
    if (begin > item.end) continue;
    lane.items.push(item);
    lane.begins.push(begin);
    lane.ends.push(item.end);
    lane.sums.push(lane.sums[lane.sums.length - 1] + item.end - begin);
  }
  return row;
}

// A request's phases are drawn from its times and their bases.
function addPhaseTimes(request, basisOf) {
  const after = ns => (ns === null ? null : request.begin + ns);

  Object.assign(request, { ready: after(request.ready_after_ns), start: after(request.started_after_ns), endBasis: BASES[request.end_basis] || 0,
    startBasis: basisOf('started_after_ns'), runBasis: basisOf('run_ns') });
}

// report_html.c says what a row holds.
function readItems(data, end) {
  const keysOf = Object.fromEntries(data.tracks.map(track => [track.kind, track.keys]));
  const items = Object.fromEntries(data.tracks.map(track => [track.kind, []]));

  for (const row of data.rows) {
    const [kind, begin, ended, serial, process, engine] = row;
    const keys = keysOf[kind];
    const item = { kind, begin, end: Math.max(begin, ended === null ? end : ended), hasEnded: ended !== null, serial, process, engine };

    keys.forEach((key, i) => { item[key] = key === 'ctx' ? row[6 + i] || 0 : row[6 + i]; });
    if (row.length > 7 + keys.length) item.params = row.slice(7 + keys.length);
    if (kind === 'request') addPhaseTimes(item, key => Number(row[6 + keys.length][keys.indexOf(key)]));
    item.isInferred = item.basis === 'inferred';
    items[kind].push(item);
  }
  return items;
}

function engineRows(data, items) {
  const tracks = data.tracks.filter(track => track.ofEngine).map(track => [track, groupBy(items[track.kind], item => item.engine)]);
  const order = data.report.engines.map(engine => engine.name);
  const place = engine => order.indexOf(data.engines[engine].split(' ').pop());
  const engines = [...new Set(tracks.flatMap(([, groups]) => [...groups.keys()]))].sort((a, b) => place(a) - place(b));

  return engines.flatMap(engine => tracks.filter(([, groups]) => groups.has(engine))
    .map(([track, groups]) => makeRow(track, data.engines[engine] + track.title, groups.get(engine))));
}

function screenRows(data, items) {
  const track = data.tracks.find(other => other.kind === 'screen');
  return [...groupBy(items.screen, item => item.screen)].map(([name, own]) => makeRow(track, `screen ${name}`, own));
}

function processRows(data, track, items) {
  const groups = [...groupBy(items, item => item.process)].sort((a, b) => b[1].length - a[1].length);
  const rest = groups.splice(PROCESS_ROWS_MAX).flatMap(group => group[1]);
  const label = process => (process === null ? `${track.kind}s` : `${track.kind}s of ${processName(data.processes[process])}`);
  const rows = groups.map(([process, own]) => makeRow(track, label(process), own));

  return rest.length ? [...rows, makeRow(track, `other ${track.kind}s`, rest)] : rows;
}

function counterRow(label, items, isShown) {
  for (const item of items) item.name = label;
  const max = items.reduce((most, item) => Math.max(most, item.value), 0);
  return Object.assign(makeRow({ kind: 'counter', lanes: 1 }, label, items), { max, isHidden: !isShown || !max });
}

// The processes that held most are shown, and the Counters menu has the others.
function memoryRows(data, items) {
  const rows = [...groupBy(items.memory, item => item.process)]
    .map(([process, points]) => counterRow(`memory of ${processName(data.processes[process])}`, points, true));

  rows.sort((a, b) => b.max - a.max).slice(MEMORY_ROWS_SHOWN).forEach(row => { row.isHidden = true; });
  return rows.map(row => Object.assign(row, { isBytes: true }));
}

function counterRows(data, items, end) {
  const rows = [...groupBy(items.counter, item => item.row)].map(([index, points]) => {
    const { name, pid, process } = data.report.counters[index];
    const isShown = pid === null && /actual_mhz|gpu_watts|throttled|^(oa.GpuBusy|\w+\.busy_percent)$/.test(name);
    return counterRow(pid === null ? name : `${name} of ${process} (pid ${pid})`, points, isShown);
  });

  items.frequency.forEach((change, i, all) => Object.assign(change, { kind: 'counter', end: all[i + 1] ? all[i + 1].begin : end }));
  return items.frequency.length ? [counterRow('frequency_mhz', items.frequency, true), ...rows] : rows;
}

const model = (() => {
  const data = JSON.parse(document.getElementById('data').textContent);
  const end = data.start + Math.max(data.report.duration_ns, 1);
  const items = readItems(data, end);

  return {
    report: data.report,
    tables: data.tables,
    engines: data.engines,
    processes: data.processes,
    origin: data.origin,
    start: data.start,
    end,
    items,
    requests: new Map(items.request.map(request => [request.serial, request])),
    marks: [...items.reset, ...items.loss].sort((a, b) => a.begin - b.begin),
    rows: [
      ...screenRows(data, items),
      ...engineRows(data, items),
      ...data.tracks.filter(track => track.ofProcess && track.kind !== 'memory').flatMap(track => processRows(data, track, items[track.kind])),
      ...memoryRows(data, items),
      ...counterRows(data, items, end),
    ],
  };
})();
