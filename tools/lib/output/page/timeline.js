// SPDX-License-Identifier: MIT
// The timeline's controls.
/* exported showRange */
/* global model, view, paint, layOut, timeAt, colourOf, element, processName, showDetails, firstEndingAfter, phasesOf, LABEL_WIDTH, AXIS_HEIGHT, PHASE_HEIGHTS */

const SHORTEST_NS = 200;
const LEGEND_MAX = 10;
const CLICK_PIXELS = 3;

let isPaintDue = false;

function repaint() {
  if (isPaintDue) return;
  isPaintDue = true;
  requestAnimationFrame(() => {
    isPaintDue = false;
    paint();
  });
}

function rearrange() {
  layOut();
  paint();
}

function setRange(from, to) {
  const length = Math.min(Math.max(to - from, SHORTEST_NS), Math.max(model.end - model.start, SHORTEST_NS));

  view.from = Math.max(Math.min(from, model.end - length), model.start);
  view.to = view.from + length;
  repaint();
}

function showRange(from, to) {
  setRange(from, to);
  view.canvas.scrollIntoView({ block: 'nearest' });
}

function zoom(factor, around = (view.from + view.to) / 2) {
  factor = Math.max(factor, SHORTEST_NS / (view.to - view.from));
  setRange(around - (around - view.from) * factor, around + (view.to - around) * factor);
}

function pan(pixels) {
  const by = timeAt(pixels) - timeAt(0);
  setRange(view.from + by, view.to + by);
}

function itemAt(x, y) {
  const [early, time, late] = [timeAt(x - CLICK_PIXELS), timeAt(x), timeAt(x + CLICK_PIXELS)];
  const row = view.rows.find(other => y >= other.top && y < other.top + other.lanes.length * other.laneHeight);
  const lane = row && row.lanes[Math.floor((y - row.top) / row.laneHeight)];

  if (x < LABEL_WIDTH) return null;
  if (lane && y > AXIS_HEIGHT) {
    const i = firstEndingAfter(lane, time);
    if (lane.begins[i] <= late) return lane.items[i];
    if (lane.ends[i - 1] >= early) return lane.items[i - 1];
  }
  return model.marks.find(mark => mark.begin >= early && mark.begin <= late);
}

function showLegend() {
  const swatch = (text, properties, style) => {
    const box = Object.assign(element('i'), properties);
    Object.assign(box.style, style);
    return element('span', box, text);
  };
  const key = view.colourBy === 'process' ? 'process' : 'ctx';
  const owners = [...new Set(model.items.request.map(request => request[key]))].slice(0, LEGEND_MAX);
  const nameOf = owner => (key === 'ctx' ? `context ${owner}` : processName(model.processes[owner]));

  document.getElementById('legend').replaceChildren(
    ...owners.map(owner => swatch(nameOf(owner), {}, { backgroundColor: colourOf(key, owner) })),
    swatch('measured'), swatch('inferred', { className: 'inferred' }),
    ...['dependencies', 'queued'].map(name => swatch(name, {}, { height: `${11 * PHASE_HEIGHTS[name]}px`, verticalAlign: 'middle' })));
}

function addSwitches() {
  const { request, wait, span } = model.items;
  const present = {
    dependencies: request.some(item => item.ready !== null),
    queued: request.some(item => item.start !== null),
    running: request.some(item => item.start !== null),
    'in flight': request.some(item => phasesOf(item)[1][0] === 'in flight'),
    'not retired': request.some(item => phasesOf(item)[1][0] === 'not retired'),
    waits: wait.length,
    spans: span.length,
  };

  for (const name of Object.keys(present).filter(key => present[key])) {
    const box = Object.assign(element('input'), { type: 'checkbox', checked: true, name });
    box.addEventListener('change', () => {
      view.hiddenPhases[box.checked ? 'delete' : 'add'](name);
      rearrange();
    });
    document.getElementById('phases').append(element('label', box, ` ${name}`));
  }
}

function addCounterMenu() {
  const menu = document.getElementById('counters');
  const counters = model.rows.filter(row => row.kind === 'counter');

  document.getElementById('add-counter').hidden = !counters.length;
  counters.forEach(row => menu.append(element('option', row.label)));
  menu.addEventListener('change', () => {
    const row = counters[menu.selectedIndex - 1];
    row.isHidden = !row.isHidden;
    menu.selectedIndex = 0;
    rearrange();
  });
}

function followPointer(canvas) {
  let drag = null;

  canvas.addEventListener('wheel', event => {
    event.preventDefault();
    if (Math.abs(event.deltaX) > Math.abs(event.deltaY)) pan(event.deltaX);
    else zoom(Math.exp(event.deltaY / (event.deltaMode ? 12 : 400)), timeAt(Math.max(event.offsetX, LABEL_WIDTH)));
  }, { passive: false });
  canvas.addEventListener('pointerdown', event => {
    canvas.setPointerCapture(event.pointerId);
    drag = { x: event.clientX, moved: 0 };
  });
  canvas.addEventListener('pointermove', event => {
    if (!drag) return;
    pan(drag.x - event.clientX);
    drag = { x: event.clientX, moved: drag.moved + Math.abs(drag.x - event.clientX) };
  });
  canvas.addEventListener('pointerup', event => {
    if (drag && drag.moved <= CLICK_PIXELS) showDetails(view.selected = itemAt(event.offsetX, event.offsetY));
    drag = null;
    repaint();
  });
  canvas.addEventListener('pointercancel', () => { drag = null; });
}

function followKeys() {
  const actions = new Map([['w', () => zoom(0.5)], ['s', () => zoom(2)], ['a', () => pan(-150)], ['d', () => pan(150)], ['0', () => setRange(model.start, model.end)]]);

  document.addEventListener('keydown', event => {
    if (actions.has(event.key) && !event.ctrlKey && !event.metaKey && event.target.tagName !== 'SELECT') actions.get(event.key)();
  });
  for (const [id, key] of [['zoom-in', 'w'], ['zoom-out', 's'], ['zoom-all', '0']]) document.getElementById(id).addEventListener('click', actions.get(key));
}

document.getElementById('colour').addEventListener('change', event => {
  view.colourBy = event.target.value;
  showLegend();
  repaint();
});
addEventListener('resize', rearrange);
matchMedia('(prefers-color-scheme: dark)').addEventListener('change', rearrange);
showLegend();
addSwitches();
addCounterMenu();
followPointer(view.canvas);
followKeys();
rearrange();
