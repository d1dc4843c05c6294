// SPDX-License-Identifier: MIT
// The mouse and touch on the timeline.
import { describe } from './describe.js';
import { element, facts, find } from './dom.js';
import { beginOf, end, start } from './model.js';
import { pan, zoom } from './navigate.js';
import { visibleEvents } from './paint.js';
import { adjust, go } from './state.js';
import { axis, panes, timeAt } from './timeline.js';

/** @typedef {import('./pane.js').Pane} Pane */

const REACH_PIXELS = 3;

/**
 * The line of a reset or a loss is on top of the rows.
 * @param {Pane} pane
 * @param {MouseEvent} event
 */
function itemAt(pane, { offsetX, offsetY }) {
  const [time, reach] = [timeAt(offsetX), timeAt(REACH_PIXELS) - timeAt(0)];
  return visibleEvents().find(item => Math.abs(beginOf(item) - time) <= reach) || pane.itemAt(offsetY, time, reach);
}

/** @param {Pane} pane @param {PointerEvent} event */
function hover(pane, event) {
  const [item, box, tip] = [itemAt(pane, event), find('#timeline').getBoundingClientRect(), find('#hover')];
  const [x, y] = [event.clientX - box.left, event.clientY - box.top];

  tip.hidden = !item;
  if (!item) return;
  const about = describe(item);
  tip.replaceChildren(element('b', {}, about.title), facts(about.facts));
  tip.style.left = `${x > box.width / 2 ? x - tip.offsetWidth - 10 : x + 10}px`;
  tip.style.top = `${y > box.height / 2 ? y - tip.offsetHeight - 10 : y + 14}px`;
}

/** @param {number} first @param {number} second */
function rangeBetween(first, second) {
  const [from, to] = [first, second].map(x => Math.round(Math.min(Math.max(timeAt(x), start), end))).sort((a, b) => a - b);
  return from < to ? [from, to] : null;
}

/** @param {Pane} pane */
function follow(pane) {
  const { canvas } = pane;
  /** @type {{first: number, last: number, hasMoved: boolean, pans: boolean} | null} */
  let drag = null;

  // The wheel alone scrolls, as it does everywhere else.
  canvas.addEventListener('wheel', event => {
    const sideways = event.shiftKey ? event.deltaX + event.deltaY : Math.abs(event.deltaX) > Math.abs(event.deltaY) ? event.deltaX : 0;
    const pixels = event.deltaMode ? 32 : 1;

    if (event.ctrlKey || event.metaKey) zoom(Math.exp(event.deltaY * pixels / 400), timeAt(event.offsetX));
    else if (sideways) pan(sideways * pixels / pane.width);
    else return;
    event.preventDefault();
  }, { passive: false });

  canvas.addEventListener('pointerdown', event => {
    if (event.button) return;
    canvas.setPointerCapture(event.pointerId);
    drag = { first: event.offsetX, last: event.offsetX, hasMoved: false, pans: event.shiftKey || event.pointerType === 'touch' };
    find('#hover').hidden = true;
  });
  canvas.addEventListener('pointermove', event => {
    if (!drag) {
      hover(pane, event);
      return;
    }
    const hadMoved = drag.hasMoved;
    drag.hasMoved = hadMoved || Math.abs(event.offsetX - drag.first) > REACH_PIXELS;
    if (!drag.hasMoved) return;
    if (drag.pans) pan((drag.last - event.offsetX) / pane.width);
    else (hadMoved ? adjust : go)({ range: rangeBetween(drag.first, event.offsetX) });
    drag.last = event.offsetX;
  });
  canvas.addEventListener('pointerup', event => {
    if (drag && !drag.hasMoved) go({ selected: itemAt(pane, event) });
    drag = null;
  });
  canvas.addEventListener('pointercancel', () => { drag = null; });
  canvas.addEventListener('pointerleave', () => { find('#hover').hidden = true; });
}

export function followPointer() {
  [axis, ...panes].forEach(follow);
}
