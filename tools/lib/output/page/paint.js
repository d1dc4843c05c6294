// SPDX-License-Identifier: MIT
// Draws the timeline: the rows, and over them the selection's chain, its arrows and the range.
import { chainOf } from './chain.js';
import { coloursOf, theme } from './colours.js';
import { find, svg } from './dom.js';
import { firstEndingAfter } from './lanes.js';
import { FONT, paintLine, paintTriangle } from './marks.js';
import { beginOf, endOf, isSame } from './model.js';
import { paintItem, paintLane, xOf } from './paint_lane.js';
import { groups, Row } from './rows.js';
import { state } from './state.js';
import { axis, panes, placeOf } from './timeline.js';

/** @typedef {import('./pane.js').Pane} Pane */
/** @typedef {import('./model.js').Item} Item */

const TICK_PIXELS = 110;
const DIMMING = 0.72;

/** @type {import('./chain.js').Chain | null} */
export let chain = null;
let isDue = false;

export function lightChain() {
  chain = state.selected && chainOf(state.selected);
}

function ticks() {
  const rough = (state.to - state.from) / axis.width * TICK_PIXELS;
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = power * ([1, 2, 5].find(factor => factor * power >= rough) || 10);
  const decimals = Math.max(0, 9 - Math.floor(Math.log10(step)));
  const first = Math.ceil(state.from / step);

  return Array.from({ length: Math.floor(state.to / step) - first + 1 }, (_, i) =>
    ({ x: Math.round(xOf((first + i) * step, axis.width)), label: `${((first + i) * step / 1e9).toFixed(decimals)} s` }));
}

/** @param {Pane} pane */
function clear({ pen, width, height }) {
  pen.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
  pen.clearRect(0, 0, width, height);
  pen.font = FONT;
  pen.textBaseline = 'middle';
  pen.fillStyle = theme.line;
  for (const { x } of ticks()) pen.fillRect(x, 0, 1, height);
}

/** @param {Pane} pane */
function paintRows(pane) {
  const { pen, width, height } = pane;

  for (const line of pane.lines) {
    const [row, top] = [line.entry, line.top - Math.round(pane.root.scrollTop)];
    if (top + line.height < 0 || top > height) continue;

    pen.fillStyle = theme.panel;
    if (!(row instanceof Row)) pen.fillRect(0, top, width, line.height);
    pen.fillStyle = theme.line;
    pen.fillRect(0, top, width, 1);
    for (let lane = 0; row instanceof Row && lane < row.lanes.length - row.hiddenLanes; lane++) {
      const laneTop = pane.topOf(line, lane);
      if (laneTop > -row.laneHeight && laneTop < height) paintLane(pen, row, row.lanes[lane], laneTop, width);
    }
  }
}

/**
 * Resets and losses, as the items that are in sight and at least a few pixels apart.
 * @returns {Item[]}
 */
export function visibleEvents() {
  const apart = 3 * (state.to - state.from) / axis.width;

  return groups.filter(group => group.id === 'events').flatMap(group => group.rows).flatMap(({ track, lanes: [lane] }) => {
    const items = [];
    for (let i = firstEndingAfter(lane, state.from); lane.begins[i] <= state.to; i = firstEndingAfter(lane, lane.ends[i] + apart, i + 1))
      items.push({ track, index: lane.items[i] });
    return items;
  });
}

/** @param {Pane} pane */
function paintOverlays({ pen, width, height }) {
  for (const event of visibleEvents()) paintLine(pen, event.track.kind, xOf(beginOf(event), width), height);
  if (!state.range) return;

  const [left, right] = state.range.map(time => Math.round(xOf(time, width)));
  pen.fillStyle = theme.accent;
  pen.fillRect(left, 0, 1, height);
  pen.fillRect(right, 0, 1, height);
  pen.globalAlpha = 0.13;
  pen.fillRect(left, 0, right - left, height);
  pen.globalAlpha = 1;
}

/** @param {Pane} pane */
function dim({ pen, width, height }) {
  pen.fillStyle = theme.paper;
  pen.globalAlpha = DIMMING;
  pen.fillRect(0, 0, width, height);
  pen.globalAlpha = 1;
}

/** @param {Item} item */
function light(item) {
  const place = endOf(item) >= state.from && beginOf(item) <= state.to && placeOf(item);
  if (!place) return;

  const { pane: { pen, width }, row, top } = place;
  const [left, right] = [Math.round(xOf(beginOf(item), width)), Math.round(xOf(endOf(item), width))];
  if (row.track.kind === 'reset' || row.track.kind === 'loss') paintTriangle(pen, left, top + 2, theme.ink);
  else if (!row.isValue) paintItem(pen, row, item.index, top, width, coloursOf(row.track)(item.index).css);
  pen.strokeStyle = theme.ink;
  pen.lineWidth = isSame(item, state.selected) ? 2 : 1;
  pen.strokeRect(left - 0.5, top - 0.5, Math.max(right - left, 1), row.laneHeight);
  pen.lineWidth = 1;
}

/**
 * A point in the timeline's own box, kept to the part of the pane that is in sight.
 * @param {Item} item
 * @param {number} time
 */
function pointOf(item, time) {
  const place = placeOf(item);
  if (!place) return null;

  const { pane, row, top } = place;
  return [pane.labels.offsetWidth + Math.min(Math.max(xOf(time, pane.width), 0), pane.width), pane.root.offsetTop + Math.min(Math.max(top + row.laneHeight / 2, 0), pane.height)];
}

/**
 * Each goes from the end of a cause to the same moment in what needed it, or the nearest.
 * @param {[Item, Item][]} arrows
 */
function paintArrows(arrows) {
  find('#arrows g').replaceChildren(...arrows.flatMap(([cause, needy]) => {
    const [leaves, arrives] = [Math.min(endOf(cause), endOf(needy)), Math.min(Math.max(endOf(cause), beginOf(needy)), endOf(needy))];
    const [from, to] = [pointOf(cause, leaves), pointOf(needy, arrives)];
    if (!from || !to || arrives < state.from || leaves > state.to) return [];
    return [svg('path', { d: `M${from[0]} ${from[1]}Q${Math.max(from[0], to[0]) + 22} ${(from[1] + to[1]) / 2} ${to[0]} ${to[1]}` })];
  }));
}

export function paint() {
  clear(axis);
  axis.pen.fillStyle = theme.faint;
  for (const { x, label } of ticks()) axis.pen.fillText(label, x + 4, axis.height / 2);
  for (const pane of panes) {
    clear(pane);
    paintRows(pane);
    if (chain && chain.arrows.length) dim(pane);
  }
  [axis, ...panes].forEach(paintOverlays);
  if (chain) [...chain.items].reverse().forEach(light);
  paintArrows(chain ? chain.arrows : []);
}

export function repaint() {
  if (isDue) return;
  isDue = true;
  requestAnimationFrame(() => {
    isDue = false;
    paint();
  });
}
