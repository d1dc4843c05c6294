// SPDX-License-Identifier: MIT
// Draws the timeline. The work is bounded by its pixels, however many items there are.
/* exported view, paint, layOut, timeAt, colourOf, LABEL_WIDTH, AXIS_HEIGHT, PHASE_HEIGHTS */
/* global model, firstEndingAfter, phasesOf, processName, figure, bytes */

const LABEL_WIDTH = 210;
const AXIS_HEIGHT = 22;
const ROW_GAP = 6;
const ROW_HEIGHT_MAX = 128;
const LANE_HEIGHTS = { screen: 18, frame: 14, run: 24, request: 12, wait: 12, span: 16, counter: 30 };
const PHASE_HEIGHTS = { dependencies: 0.15, queued: 0.45, running: 1, 'in flight': 0.7, 'not retired': 0.15 };
const PALETTE = ['#3f7fe0', '#e8862a', '#2ea36b', '#c857b8', '#d9534f', '#1fa6b8', '#8d6ee0', '#a39a1c', '#b5714a', '#e0709a'];
const SPAN_PALETTE = ['#56647f', '#7a6694', '#4d8087', '#8f6c5c', '#66804f', '#96607a'];

const view = {
  canvas: document.getElementById('timeline'),
  from: model.start,
  to: model.end,
  colourBy: 'process',
  hiddenPhases: new Set(),
  selected: null,
  rows: [],
  width: 0,
  height: 0,
};

const pen = view.canvas.getContext('2d');
const palettes = { process: new Map(), ctx: new Map(), name: new Map() };
const theme = {};

const timePerPixel = () => (view.to - view.from) / (view.width - LABEL_WIDTH);
const timeAt = x => view.from + (x - LABEL_WIDTH) * timePerPixel();
const xOf = time => Math.min(Math.max(LABEL_WIDTH + (time - view.from) / timePerPixel(), LABEL_WIDTH), view.width);

const colourKey = row => (row.kind === 'span' ? 'name' : { process: 'process', context: 'ctx' }[view.colourBy]);

function colourOf(key, value) {
  const palette = palettes[key];
  if (value === null) return '#8a92a0';
  const colours = key === 'name' ? SPAN_PALETTE : PALETTE;
  if (!palette.has(value)) palette.set(value, colours[palette.size % colours.length]);
  return palette.get(value);
}

function makeHatching() {
  const tile = Object.assign(document.createElement('canvas'), { width: 6, height: 6 });
  const stroke = tile.getContext('2d');

  stroke.strokeStyle = theme.paper;
  stroke.globalAlpha = 0.7;
  stroke.moveTo(0, 6);
  stroke.lineTo(6, 0);
  stroke.stroke();
  return pen.createPattern(tile, 'repeat');
}

function layOut() {
  const style = getComputedStyle(document.body);

  for (const name of ['paper', 'ink', 'faint', 'line', 'alarm', 'accent']) theme[name] = style.getPropertyValue(`--${name}`);
  theme.hatching = makeHatching();
  view.height = AXIS_HEIGHT;
  view.rows = model.rows.filter(row => !row.isHidden && !view.hiddenPhases.has(`${row.kind}s`));
  for (const row of view.rows) {
    row.top = view.height;
    row.laneHeight = Math.min(LANE_HEIGHTS[row.kind], Math.max(Math.floor(ROW_HEIGHT_MAX / row.lanes.length), 4));
    view.height += row.lanes.length * row.laneHeight + ROW_GAP;
  }
  view.width = Math.max(view.canvas.clientWidth, LABEL_WIDTH + 50);
  view.canvas.width = view.width * devicePixelRatio;
  view.canvas.height = view.height * devicePixelRatio;
}

function paintBox(left, right, top, height, colour, isInferred) {
  const width = Math.max(right - left - (right - left > 4 ? 0.5 : 0), 1);

  pen.fillStyle = colour;
  pen.fillRect(left, top, width, height);
  if (isInferred) {
    pen.fillStyle = theme.hatching;
    pen.fillRect(left, top, width, height);
  }
}

function paintText(text, left, y, room, colour) {
  const fits = Math.floor(room / 6);
  if (fits < 3) return;
  pen.fillStyle = colour;
  pen.fillText(text.length > fits ? `${text.slice(0, fits - 1)}…` : text, left, y, room);
}

function paintPhases(request, from, top, height, colour) {
  for (const [name, begin, end, isInferred] of phasesOf(request)) {
    const tall = height * PHASE_HEIGHTS[name];
    if (end > Math.max(begin, from, view.from) && begin < view.to && !view.hiddenPhases.has(name))
      paintBox(xOf(Math.max(begin, from)), xOf(end), top + (height - tall) / 2, Math.max(tall, 1.5), colour, isInferred);
  }
}

function paintItem(row, item, from, top) {
  const [left, right, height] = [xOf(from), xOf(item.end), row.laneHeight - 1];
  const key = colourKey(row);

  if (row.kind === 'counter') {
    const tall = height * Math.max(item.value, 0) / (row.max || 1);
    paintBox(left, right, top + height - tall, tall, theme.faint, false);
  } else if (row.kind === 'request') {
    paintPhases(item, from, top, height, colourOf(key, item[key]));
  } else {
    paintBox(left, right, top, height, item.name === 'hitch' && row.kind === 'frame' ? theme.alarm : colourOf(key, item[key]), item.isInferred);
    if (row.kind !== 'wait' && right - left > 40)
      paintText(item.name || processName(model.processes[item.process]), left + 3, top + height / 2, right - left - 6, '#fff');
  }

  if (view.selected && (item === view.selected || (item.serial && item.serial === view.selected.serial && row.kind !== 'span'))) {
    pen.strokeStyle = theme.ink;
    pen.strokeRect(left, top, Math.max(right - left, 1), height);
  }
}

// One of the items is drawn, as dark as they are dense. A fixed choice could hide periodic work.
function paintColumn(row, lane, first, end, x, top) {
  const item = lane.items[first + Math.floor((end - first) * (Math.abs(Math.sin(x) * 1e4) % 1))];
  const extent = Math.max(lane.ends[end - 1] - lane.begins[first], timePerPixel());
  const phases = row.kind === 'request' && phasesOf(item).filter(([name, begin, stop]) => stop > begin && !view.hiddenPhases.has(name));
  const key = colourKey(row);

  if (row.kind === 'counter') {
    paintItem(row, item, item.begin, top);
  } else if (!phases || phases.length) {
    pen.globalAlpha = 0.35 + 0.65 * (lane.sums[end] - lane.sums[first]) / extent;
    paintBox(x, x + 1, top, row.laneHeight - 1, colourOf(key, item[key]), phases ? phases.some(phase => phase[3]) : item.isInferred);
  }
}

function paintLane(row, lane, top) {
  for (let i = firstEndingAfter(lane, view.from), next; i < lane.items.length && lane.begins[i] <= view.to; i = next) {
    const x = Math.floor(xOf(lane.ends[i]));
    const isNarrow = lane.ends[i] - lane.begins[i] < timePerPixel();

    next = isNarrow ? Math.max(firstEndingAfter(lane, timeAt(x + 1)), i + 1) : i + 1;
    pen.globalAlpha = row.kind === 'counter' ? 0.55 : 1;
    if (next > i + 1) paintColumn(row, lane, i, next, x, top);
    else paintItem(row, lane.items[i], lane.begins[i], top);
  }
  pen.globalAlpha = 1;
}

function paintAxis() {
  const rough = timePerPixel() * 110;
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = power * [1, 2, 5, 10].find(factor => factor * power >= rough);
  const decimals = Math.max(0, 9 - Math.floor(Math.log10(step)));

  for (let tick = Math.ceil(view.from / step), drawn = 0; tick * step <= view.to && drawn < 100; tick++, drawn++) {
    const x = xOf(tick * step);
    paintBox(x, x, 4, view.height, theme.line, false);
    paintText(`${(tick * step / 1e9).toFixed(decimals)} s`, x + 4, AXIS_HEIGHT / 2, 100, theme.faint);
  }
}

function paintRow(row) {
  paintBox(0, view.width, row.top - ROW_GAP / 2, 1, theme.line, false);
  paintText(row.label, 6, row.top + Math.min(row.laneHeight / 2, 8), LABEL_WIDTH - 12, row.kind === 'run' ? theme.ink : theme.faint);
  if (row.kind === 'counter') paintText(`0 to ${(row.isBytes ? bytes : figure)(row.max)}`, 6, row.top + 22, LABEL_WIDTH - 12, theme.faint);
  else if (row.crowded && row.lanes.length > 2) paintText(`${row.crowded} more are hidden or cut`, 6, row.top + 22, LABEL_WIDTH - 12, theme.faint);
  if (row.kind !== 'run' || !view.hiddenPhases.has('running')) row.lanes.forEach((lane, i) => paintLane(row, lane, row.top + i * row.laneHeight));
}

function paint() {
  let last = -1;

  pen.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
  pen.clearRect(0, 0, view.width, view.height);
  pen.font = '11px system-ui, sans-serif';
  pen.textBaseline = 'middle';
  paintAxis();
  view.rows.forEach(paintRow);
  for (const mark of model.marks) {
    if (mark.begin < view.from || mark.begin > view.to || xOf(mark.begin) < last + 2) continue;
    last = xOf(mark.begin);
    paintBox(last - 1, last + 1, 0, view.height, theme.alarm, false);
  }
}
