// SPDX-License-Identifier: MIT
// A part of the timeline that scrolls by itself: labels, beside a canvas that has only what is in sight.
import { element, link } from './dom.js';
import { counted } from './format.js';
import { firstEndingAfter } from './lanes.js';
import { isFolded, Row } from './rows.js';
import { state, toggle } from './state.js';

/** @typedef {import('./rows.js').Group} Group */
/** @typedef {{entry: Row | Group, top: number, height: number}} Line */

const ROW_PADDING = 3;
const GROUP_HEIGHT = 20;
const NOTED_HEIGHT = 35;

/** @param {Row | Group} entry */
function heightOf(entry) {
  if (!(entry instanceof Row)) return GROUP_HEIGHT;
  return Math.max((entry.lanes.length - entry.hiddenLanes) * entry.laneHeight + 2 * ROW_PADDING, entry.note ? NOTED_HEIGHT : 0);
}

/** @param {Row} row */
function rowLabel(row) {
  const buttons = [Object.assign(link(state.pinned.has(row.id) ? 'unpin' : 'pin', () => toggle('pinned', row.id)), { id: `pin-${row.id}` })];

  if (row.canExpand) {
    buttons.unshift(Object.assign(link(row.hiddenLanes ? `+${row.hiddenLanes}` : 'fewer', () => toggle('expanded', row.id)),
      { id: `expand-${row.id}`, title: row.hiddenLanes ? `Show ${counted(row.hiddenLanes, 'more lane')}` : 'Show fewer lanes' }));
  }
  return element('div', { className: 'row' }, element('span', { title: `${row.label}\n${row.note}`.trim() }, row.label, element('small', {}, row.note)), ...buttons);
}

/** @param {Group} group */
function groupLabel(group) {
  const button = element('button', { className: 'group', id: `fold-${group.id}`, title: group.label, onclick: () => toggle('folded', group.id) }, group.label);

  button.setAttribute('aria-expanded', String(!isFolded(group)));
  return button;
}

export class Pane {
  /** @param {HTMLElement} root */
  constructor(root) {
    this.root = root;
    this.labels = /** @type {HTMLElement} */ (root.querySelector('.labels'));
    this.canvas = /** @type {HTMLCanvasElement} */ (root.querySelector('canvas'));
    this.pen = /** @type {CanvasRenderingContext2D} */ (this.canvas.getContext('2d'));
    /** @type {Line[]} */
    this.lines = [];
    this.width = 1;
    this.height = 0;
  }

  /** @param {(Row | Group)[]} entries */
  show(entries) {
    const labels = new DocumentFragment();
    let top = 0;

    this.lines = entries.map(entry => {
      const [label, height] = [entry instanceof Row ? rowLabel(entry) : groupLabel(entry), heightOf(entry)];
      label.style.height = `${height}px`;
      labels.append(label);
      return { entry, top: (top += height) - height, height };
    });
    this.labels.replaceChildren(labels);
  }

  /** @param {number} width */
  resize(width, height = Math.min(this.labels.offsetHeight, this.root.clientHeight)) {
    Object.assign(this, { width, height });
    Object.assign(this.canvas, { width: width * devicePixelRatio, height: height * devicePixelRatio });
    Object.assign(this.canvas.style, { width: `${width}px`, height: `${height}px` });
  }

  /**
   * Where a lane begins on the canvas, which may be out of sight.
   * @param {Line} line
   * @param {number} lane
   */
  topOf(line, lane) {
    return line.top - Math.round(this.root.scrollTop) + ROW_PADDING + lane * /** @type {Row} */ (line.entry).laneHeight;
  }

  /**
   * The item at that height which is nearest to that time, within `reach` of it.
   * @param {number} y
   * @param {number} time
   * @param {number} reach
   */
  itemAt(y, time, reach) {
    const line = this.lines.find(({ top, height }) => y + this.root.scrollTop < top + height);
    const row = line && line.entry;
    if (!line || !(row instanceof Row)) return null;

    const number = Math.min(Math.max(Math.floor((y - this.topOf(line, 0)) / row.laneHeight), 0), row.lanes.length - row.hiddenLanes - 1);
    const lane = row.lanes[number];
    const after = firstEndingAfter(lane, time);
    const distance = (/** @type {number} */ place) => (place >= 0 && place < lane.items.length ? Math.max(lane.begins[place] - time, time - lane.ends[place], 0) : Infinity);
    const place = distance(after) <= distance(after - 1) ? after : after - 1;

    return distance(place) <= reach ? { track: row.track, index: lane.items[place] } : null;
  }
}
