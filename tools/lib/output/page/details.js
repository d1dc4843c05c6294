// SPDX-License-Identifier: MIT
// The panel that describes the selection, with links to what it waited for and what waited for it.
import { neededBy, needing } from './chain.js';
import { describe } from './describe.js';
import { element, facts, find, link } from './dom.js';
import { isSame, ownerOf, requestName, requestOf } from './model.js';
import { jumpTo } from './navigate.js';
import { chain } from './paint.js';
import { state } from './state.js';

/** @typedef {import('./model.js').Item} Item */

const LINKS_SHOWN = 12;
const HINT = 'Click anything for its details, and drag for a range. Ctrl and the wheel, or W and S, zoom. Press ? for all the keys.';

/** @param {string} title @param {Item[]} items */
function links(title, items) {
  const nameOf = (/** @type {Item} */ item) => `${item.track.kind === 'request' ? requestName(item) : `a ${item.track.kind}`} of ${ownerOf(item)}`;

  return items.length ? [element('div', { className: 'facts' }, title, ...items.slice(0, LINKS_SHOWN).map(item => link(nameOf(item), () => jumpTo(item))),
    items.length > LINKS_SHOWN ? `and ${items.length - LINKS_SHOWN} more` : '')] : [];
}

/** @param {Item} item */
function relations(item) {
  const request = requestOf(item);

  if (item.track.kind === 'wait' || item.track.kind === 'frame') return links('Waited for:', chain ? chain.causes : []);
  if (!request) return [];
  return [...links('Part of:', isSame(request, item) ? [] : [request]), ...links('Waited for:', neededBy(request)), ...links('Awaited by:', needing(request))];
}

export function showDetails() {
  const about = state.selected && describe(state.selected);

  find('#details').replaceChildren(...state.selected && about ? [element('b', {}, about.title), facts(about.facts), ...relations(state.selected)] : [HINT]);
}
