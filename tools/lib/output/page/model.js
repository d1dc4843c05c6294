// SPDX-License-Identifier: MIT
// The page's data as rows of lanes. No two items of a lane overlap, so it can be searched.
/* exported model, firstEndingAfter, phasesOf, MEASURED, INFERRED */
/* global processName */

const INFERRED = 1;
const MEASURED = 2;
const OWNED = ['serial', 'process', 'engine'];

// What follows the kind, the begin and the end. Anything after these is pairs of parameters.
const COLUMNS = {
  run: [...OWNED, 'ctx', 'isInferred'],
  request: [...OWNED, 'ctx', 'seqno', 'ready', 'start', 'run', 'startBasis', 'runBasis', 'endBasis', 'preemptions', 'isGuilty'],
  wait: [...OWNED, 'ctx', 'explanation'],
  span: [...OWNED, 'name', 'self', 'frame'],
  counter: ['row', 'value'],
  frequency: ['value', 'comm'],
  reset: ['value', 'comm'],
  loss: ['value', 'comm'],
};

const LANES_MAX = { run: 1, request: 32, wait: 3, span: 8 };
const PROCESS_ROWS_MAX = 12;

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
function makeRow(kind, label, items) {
  const lanes = [];
  items.sort((a, b) => a.begin - b.begin || b.end - a.end);
  const row = { kind, label, lanes, crowded: 0 };

  for (const item of items) {
    let lane = lanes.find(other => other.ends[other.ends.length - 1] <= item.begin);
    if (!lane && lanes.length < (LANES_MAX[kind] || 1)) lanes.push(lane = { items: [], begins: [], ends: [], sums: [0] });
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

function readItems(data, end) {
  const items = {};
  for (const kind of Object.keys(COLUMNS)) items[kind] = [];
  for (const row of data.rows) {
    const columns = COLUMNS[row[0]];
    const item = { kind: row[0], begin: row[1], end: Math.max(row[1], row[2] === null ? end : row[2]), hasEnded: row[2] !== null };
    columns.forEach((name, i) => { item[name] = row[3 + i]; });
    if (row.length > 3 + columns.length) item.params = row.slice(3 + columns.length);
    items[item.kind].push(item);
  }
  return items;
}

function engineRows(data, items) {
  const runs = groupBy(items.run, item => item.engine);
  const requests = groupBy(items.request, item => item.engine);
  const order = data.report.engines.map(engine => engine.name);
  const place = engine => order.indexOf(data.engines[engine].split(' ').pop());
  const rows = [];

  for (const engine of [...new Set([...runs.keys(), ...requests.keys()])].sort((a, b) => place(a) - place(b))) {
    if (runs.has(engine)) rows.push(makeRow('run', data.engines[engine], runs.get(engine)));
    if (requests.has(engine)) rows.push(makeRow('request', `${data.engines[engine]} requests`, requests.get(engine)));
  }
  return rows;
}

function processRows(data, kind, items) {
  const groups = [...groupBy(items, item => item.process)].sort((a, b) => b[1].length - a[1].length);
  const rest = groups.splice(PROCESS_ROWS_MAX).flatMap(group => group[1]);
  const label = process => (process === null ? `${kind}s` : `${kind}s of ${processName(data.processes[process])}`);
  const rows = groups.map(([process, own]) => makeRow(kind, label(process), own));

  return rest.length ? [...rows, makeRow(kind, `other ${kind}s`, rest)] : rows;
}

function counterRow(label, items, isShown) {
  for (const item of items) item.name = label;
  const max = items.reduce((most, item) => Math.max(most, item.value), 0);
  return Object.assign(makeRow('counter', label, items), { max, isHidden: !isShown || !max });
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
    engines: data.engines,
    processes: data.processes,
    origin: data.origin,
    start: data.start,
    end,
    items,
    requests: new Map(items.request.map(request => [request.serial, request])),
    marks: [...items.reset, ...items.loss].sort((a, b) => a.begin - b.begin),
    rows: [
      ...engineRows(data, items),
      ...processRows(data, 'span', items.span),
      ...processRows(data, 'wait', items.wait),
      ...counterRows(data, items, end),
    ],
  };
})();
