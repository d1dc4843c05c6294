// SPDX-License-Identifier: MIT
// What an item waited for, back to the first cause, and what waited for it.
import { beginOf, endOf, isSame, itemsOf, requestOf, tracks, withSerial } from './model.js';

/** @typedef {import('./model.js').Item} Item */
/** @typedef {{items: Item[], arrows: [Item, Item][], causes: Item[]}} Chain `causes` are the requests among the items. */

const LINKS_MAX = 64;
const RIVAL_SLICES_MAX = 32;

/** @param {Item} item */
const serialOf = ({ track, index }) => track.column('serial')[index];

/** @param {Item} request */
export const neededBy = request => tracks.dependency.where('dependent', serialOf(request))
  .flatMap(index => withSerial(tracks.request, tracks.dependency.column('serial')[index]));

/**
 * The requests, waits and frames that needed it.
 * @param {Item} request
 */
export const needing = request => [
  ...tracks.dependency.where('serial', serialOf(request)).flatMap(index => withSerial(tracks.request, tracks.dependency.column('dependent')[index])),
  ...withSerial(tracks.wait, serialOf(request)),
  ...withSerial(tracks.frame, serialOf(request)),
];

/**
 * Numbers are reused, so this is the last that was submitted by then.
 * @param {number} ctx
 * @param {number} seqno
 * @param {number} time
 * @returns {Item | undefined}
 */
function findRequest(ctx, seqno, time) {
  const { request } = tracks;
  const found = request.where('seqno', seqno).filter(index => request.column('ctx')[index] === ctx && request.begins[index] <= time);

  return itemsOf(request, found.sort((a, b) => request.begins[b] - request.begins[a]))[0];
}

/**
 * Lights a request and its slices.
 * @param {Chain} chain
 * @param {Item} request
 */
function addRequest(chain, request) {
  if (chain.causes.some(known => isSame(known, request))) return false;
  chain.causes.push(request);
  chain.items.push(request, ...withSerial(tracks.run, serialOf(request)).slice(0, RIVAL_SLICES_MAX));
  return true;
}

/**
 * Lights the time for which a process had an engine, or any engine, with an arrow to what that held up.
 * @param {Chain} chain @param {number} rival its index @param {number} engine @param {number} from @param {number} to @param {Item} victim
 */
function addRival(chain, rival, engine, from, to, victim) {
  const { run } = tracks;
  const overlap = (/** @type {number} */ index) => Math.min(run.ends[index], to) - Math.max(run.begins[index], from);
  const slices = itemsOf(run, run.where('owner', rival + 1).filter(index => overlap(index) > 0 && (!engine || run.column('engine')[index] === engine))
    .sort((a, b) => overlap(b) - overlap(a)).slice(0, RIVAL_SLICES_MAX));
  if (!slices.length) return;

  const request = requestOf(slices[0]);
  chain.items.push(...slices);
  chain.arrows.push([slices[0], victim]);
  if (request) addRequest(chain, request);
}

/**
 * Follows the dependency that was met last, for as long as that was after `since`.
 * @param {Chain} chain
 * @param {Item} request
 * @param {number} since
 */
function addDependencies(chain, request, since) {
  while (chain.causes.length < LINKS_MAX) {
    const [last] = neededBy(request).sort((a, b) => endOf(b) - endOf(a));
    if (!last || endOf(last) <= since || !addRequest(chain, last)) return;
    chain.arrows.push([last, request]);
    request = last;
  }
}

/**
 * The analysis gives its links.
 * @param {Chain} chain
 * @param {Item} wait
 */
function followWait(chain, wait) {
  const links = (wait.track.text('chain', wait.index) || '::').split(' ').map(text => text.split(':'));
  let needy = wait;

  for (const [place, [ctx, seqno, rival]] of links.entries()) {
    const request = place ? findRequest(Number(ctx), Number(seqno), endOf(wait)) : requestOf(wait);
    if (!request || !addRequest(chain, request)) continue;
    chain.arrows.push([request, needy]);
    needy = request;
    if (rival) addRival(chain, Number(rival), request.track.column('engine')[request.index], Math.max(beginOf(request), beginOf(wait)), Math.min(endOf(request), endOf(wait)), request);
  }
}

/** @param {Chain} chain @param {Item} frame */
function followFrame(chain, frame) {
  const { track, index } = frame;
  const since = endOf(frame) - (track.value('since_previous_ns', index) || endOf(frame) - beginOf(frame));
  const [request, rival] = [requestOf(frame), track.value('rival', index)];
  const queued = request && track.text('cause', index) === 'queue';

  if (request) {
    addRequest(chain, request);
    chain.arrows.push([request, frame]);
    addDependencies(chain, request, since);
  }
  if (rival !== null) addRival(chain, rival, 0, since, endOf(frame), queued ? request : frame);
  for (const shown of withSerial(tracks.screen, serialOf(frame))) {
    chain.items.push(shown);
    chain.arrows.push([frame, shown]);
  }
}

/** @param {Item} item @returns {Chain} */
export function chainOf(item) {
  /** @type {Chain} */
  const chain = { items: [item], arrows: [], causes: [] };
  const { kind } = item.track;
  const request = kind === 'request' || kind === 'run' ? requestOf(item) : null;

  if (kind === 'wait') followWait(chain, item);
  if (kind === 'frame') followFrame(chain, item);
  if (request) {
    addRequest(chain, request);
    addDependencies(chain, request, beginOf(request));
  }
  return chain;
}
