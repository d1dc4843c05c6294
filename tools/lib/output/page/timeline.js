// SPDX-License-Identifier: MIT
// Lays the timeline out in its panes, and says where on it an item is.
import { find } from './dom.js';
import { Pane } from './pane.js';
import { groups, isFolded, Row, rowOf } from './rows.js';
import { state } from './state.js';

const AXIS_HEIGHT = 20;

export const axis = new Pane(find('#axis'));
export const panes = [new Pane(find('#pinned')), new Pane(find('#rows'))];

export function resize() {
  const width = Math.max(panes[1].root.clientWidth - panes[1].labels.offsetWidth, 50);

  axis.resize(width, AXIS_HEIGHT);
  for (const pane of panes) pane.canvas.style.height = '0';
  for (const pane of panes) pane.resize(width);
}

export function layOut() {
  const focused = document.activeElement && document.activeElement.id;
  const isPinned = (/** @type {Row} */ row) => state.pinned.has(row.id);

  panes[0].show(groups.flatMap(group => group.rows.filter(isPinned)));
  panes[0].root.hidden = !panes[0].lines.length;
  panes[1].show(groups.flatMap(group => [group, ...isFolded(group) ? [] : group.rows.filter(row => row.isShown && !isPinned(row))]));
  resize();

  // Its button has been made anew.
  const again = focused && document.getElementById(focused);
  if (again && again !== document.activeElement) again.focus({ preventScroll: true });
}

/** The rows that are not folded away, from the top. */
export const shownRows = () => panes.flatMap(pane => pane.lines.flatMap(({ entry }) => (entry instanceof Row ? [entry] : [])));

/**
 * Null if it is filtered out, folded away or in a hidden lane.
 * @param {import('./model.js').Item} item
 */
export function placeOf(item) {
  const row = rowOf(item);

  for (const pane of panes) {
    const line = row && pane.lines.find(({ entry }) => entry === row);
    const found = row && line && row.locate(item.index);
    if (row && line && found && found.number < row.lanes.length - row.hiddenLanes) return { pane, row, top: pane.topOf(line, found.number) };
  }
  return null;
}

/** @param {number} x on a pane's canvas */
export const timeAt = x => state.from + x * (state.to - state.from) / axis.width;
