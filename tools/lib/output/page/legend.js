// SPDX-License-Identifier: MIT
// The key: a sample of each colour and each mark that the timeline has, drawn as it draws them.
import { colourKey, HITCH, ownerColour, theme } from './colours.js';
import { element, find } from './dom.js';
import { filterFor } from './filter.js';
import { paintBox, paintLine, paintPhase, paintTriangle, PHASES, phasesOf } from './marks.js';
import { processName, tracks } from './model.js';

/** @typedef {import('./marks.js').Pen} Pen */

const OWNERS_MAX = 30;
const [WIDTH, HEIGHT] = [20, 12];

/** @param {string} text @param {(pen: Pen) => void} draw */
function sample(text, draw) {
  const canvas = element('canvas', { width: WIDTH, height: HEIGHT });

  draw(/** @type {Pen} */ (canvas.getContext('2d')));
  return element('span', {}, canvas, text);
}

/** @param {string} text @param {string} colour */
const box = (text, colour, isInferred = false) => sample(text, pen => paintBox(pen, 0, WIDTH, 0, HEIGHT, colour, isInferred));

/** Those with most requests. */
function owners() {
  const { request } = tracks;
  const [key, passes] = [colourKey(request), filterFor(request)];
  const column = request.column(key);
  /** @type {Map<number, number>} */
  const counts = new Map();

  for (let i = 0; i < request.count; i++) if (passes(i)) counts.set(column[i], (counts.get(column[i]) || 0) + 1);
  const shown = [...counts].sort((a, b) => b[1] - a[1]).slice(0, OWNERS_MAX)
    .map(([owner]) => box(key === 'ctx' ? `context ${owner}` : processName(owner), ownerColour(owner).css));
  return counts.size > shown.length ? [...shown, `and ${counts.size - shown.length} more`] : shown;
}

/** Requests whose figures have the same bases have the same phases, so one of each is enough to look at. */
function phases() {
  const { bases, count } = tracks.request;
  const examples = new Map();

  for (let i = 0; i < count; i++) if (bases[i] !== bases[i - 1]) examples.set(bases[i], i);
  const names = new Set([...examples.values()].flatMap(index => phasesOf(index).map(([name]) => name)
    .filter(name => name !== 'dependencies' || tracks.request.basis('ready_after_ns', index))));
  return [...names].map(name => sample(PHASES[name].label, pen => paintPhase(pen, name, 0, WIDTH, 0, HEIGHT, theme.faint)));
}

export function showLegend() {
  const hitch = (/** @type {Pen} */ pen) => {
    paintBox(pen, 0, WIDTH - 5, 2, HEIGHT, HITCH.css);
    paintTriangle(pen, WIDTH - 5, 0, theme.ink);
  };

  find('#legend').replaceChildren(...owners(), box('measured', theme.faint), box('inferred', theme.faint, true), ...phases(),
    ...tracks.frame.count ? [sample('hitch', hitch)] : [],
    ...[['reset', 'reset'], ['loss', 'lost events']].flatMap(([kind, text]) => (tracks[kind].count ? [sample(text, pen => paintLine(pen, kind, WIDTH / 2, HEIGHT))] : [])));
}
