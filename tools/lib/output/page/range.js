// SPDX-License-Identifier: MIT
// The figures of a range, by the rules of "report --from --to". A test holds the two equal.
import { element, facts, find, link } from './dom.js';
import { filterFor, isFiltered } from './filter.js';
import { duration, figure, marked, moment, percent } from './format.js';
import { data, isFinished, report, tracks } from './model.js';
import { go, state } from './state.js';

/** @param {import('./model.js').Track} track @param {(index: number) => boolean} test */
function chosen(track, test) {
  const passes = filterFor(track);
  return track.filter(index => test(index) && passes(index));
}

/** @param {number[]} indexes @param {(index: number) => number} valueOf */
const sum = (indexes, valueOf) => indexes.reduce((total, index) => total + valueOf(index), 0);

/** @param {number[]} slices in the order of their begins @param {number} from @param {number} to */
function unionOf(slices, from, to) {
  const { begins, ends } = tracks.run;
  let total = 0;

  for (const index of slices) {
    const stop = Math.min(ends[index], to);
    total += Math.max(stop - Math.max(begins[index], from), 0);
    from = Math.max(from, stop);
  }
  return total;
}

/** @param {number} from @param {number} to */
function busyFigures(from, to) {
  const { run, unplaced } = tracks;
  const slices = chosen(run, index => run.begins[index] < to && run.ends[index] > from).sort((a, b) => run.begins[a] - run.begins[b]);
  const extras = chosen(unplaced, index => unplaced.begins[index] >= from && unplaced.ends[index] <= to);
  let total = unionOf(slices, from, to);

  const engines = data.engines.flatMap(({ name, row, isCounted, isClass }, place) => {
    if (row === null || (state.engine && Number(state.engine) !== place + 1)) return [];
    const own = slices.filter(index => run.column('engine')[index] === place + 1);
    // A counter's slices overlap only in a class of engines, whose busy time is that of them all.
    const busy = (isCounted ? sum(own, index => unionOf([index], from, to)) : unionOf(own, from, to)) +
      sum(extras.filter(index => unplaced.column('engine')[index] === place + 1), index => unplaced.ends[index] - unplaced.begins[index]);

    if (isCounted && !isClass) total = Math.max(total, busy);
    return [{ name, busy: report.engines[row].busy_basis ? busy : null }];
  });
  return { busy: report.gpu.busy_basis ? total : null, engines,
    isInferred: !data.seesAllExecution || report.gpu.busy_basis !== 'measured' };
}

/**
 * A null is unknown.
 * @param {number} from
 * @param {number} to
 */
export function rangeFigures(from, to) {
  const { request, wait, frame } = tracks;
  // What came just before a recording began is left out only by a range that begins later.
  const holds = (/** @type {number} */ time) => (time >= from || from <= 0) && time <= to;
  const waits = chosen(wait, index => holds(wait.begins[index]) && isFinished({ track: wait, index }) && !wait.column('began_earlier')[index]);
  const knowsWaits = waits.length > 0 || data.seesAllWaits;

  return {
    ...busyFigures(from, to),
    requests: report.gpu.requests === null ? null : chosen(request, index => holds(request.begins[index])).length,
    waits: knowsWaits ? waits.length : null,
    waited: knowsWaits ? sum(waits, index => wait.ends[index] - wait.begins[index]) : null,
    frames: report.presents && chosen(frame, index => holds(frame.begins[index] + frame.column('counted_after_ns')[index])).length,
  };
}

export function showRange() {
  find('#range').hidden = !state.range;
  if (!state.range) return;

  const [from, to] = state.range;
  const { busy, engines, isInferred, requests, waits, waited, frames } = rangeFigures(from, to);
  const busyText = (/** @type {Maybe} */ time) => marked(duration(time), isInferred) + (time !== null && data.seesAllExecution ? ` (${percent(100 * time / (to - from))})` : '');

  find('#range').replaceChildren(
    element('div', {}, element('b', {}, `${duration(to - from)}, from ${moment(from)} to ${moment(to)}${isFiltered() ? ', of what the filter passes' : ''} `), link('clear', () => go({ range: null }))),
    facts([['busy', busyText(busy)], ...engines.map(engine => /** @type {[string, string]} */ ([engine.name, busyText(engine.busy)])),
      ['requests', figure(requests)], ['waits', figure(waits)], ['waited', duration(waited)], ['frames', figure(frames)], ['as with', `--from ${from}ns --to ${to}ns${isFiltered() || report.filter ? ', and the same filter' : ''}`]]));
}
