// SPDX-License-Identifier: MIT
// Latency for each engine, all on one logarithmic scale. A bar leads to its requests.
import { element, find, svg } from './dom.js';
import { filterFor } from './filter.js';
import { counted, duration } from './format.js';
import { engineName, itemsOf, latencyIsInferred, latencyOf, tracks } from './model.js';
import { setMatches, stepMatch } from './search.js';

const BINS = 40;
const BAR_WIDTH = 8;
const CHART_HEIGHT = 64;
const BAR_HEIGHT_MIN = 6;

/** @param {number[]} requests @param {number} x @param {number} share @param {string} title */
function bar(requests, x, share, title) {
  const height = Math.max(BAR_HEIGHT_MIN, CHART_HEIGHT * share);
  const made = svg('rect', { x, y: CHART_HEIGHT - height, width: BAR_WIDTH - 1, height, tabindex: 0, role: 'button' }, svg('title', {}, title));
  const open = () => {
    setMatches(itemsOf(tracks.request, requests));
    stepMatch(1);
  };

  made.addEventListener('click', open);
  made.addEventListener('keydown', event => event.key === 'Enter' && open());
  return made;
}

/** @param {number[][]} bins @param {(bin: number) => number} edge */
function chart(bins, edge) {
  const most = Math.max(...bins.map(bin => bin.length));
  const bars = bins.flatMap((requests, bin) => (requests.length ?
    [bar(requests, bin * BAR_WIDTH, requests.length / most, `${counted(requests.length, 'request')}, from ${duration(edge(bin))} to ${duration(edge(bin + 1))}`)] : []));
  const labels = ['start', 'middle', 'end'].map((anchor, i) =>
    svg('text', { 'x': i * BINS * BAR_WIDTH / 2, 'y': CHART_HEIGHT + 14, 'text-anchor': anchor }, duration(edge(i * BINS / 2))));

  return svg('svg', { width: BINS * BAR_WIDTH, viewBox: `0 0 ${BINS * BAR_WIDTH} ${CHART_HEIGHT + 18}` }, ...bars, ...labels);
}

export function showHistograms() {
  const { request } = tracks;
  const passes = filterFor(request);
  const requests = request.filter(index => passes(index) && latencyOf(index) !== null);
  const logs = Float64Array.from(requests).map(index => Math.log(Math.max(request.ends[index] - request.begins[index], 1)));
  const low = logs.reduce((least, log) => Math.min(least, log), Infinity);
  const step = Math.max(logs.reduce((most, log) => Math.max(most, log), 0) - low, 0.1) / BINS;
  const column = request.column('engine');
  /** @type {{bins: number[][], total: number, isInferred: boolean}[]} */
  const engines = [];

  requests.forEach((index, place) => {
    const engine = engines[column[index]] || (engines[column[index]] = { bins: Array.from({ length: BINS }, () => []), total: 0, isInferred: false });
    engine.bins[Math.min(Math.floor((logs[place] - low) / step), BINS - 1)].push(index);
    engine.total++;
    engine.isInferred = engine.isInferred || latencyIsInferred(index);
  });

  find('#histograms').hidden = !requests.length;
  find('#histograms').replaceChildren(element('h2', {}, 'Latency, from submit to completion'), element('div', {}, ...engines.flatMap(({ bins, total, isInferred }, engine) =>
    element('figure', {}, chart(bins, bin => Math.exp(low + bin * step)), element('figcaption', {}, `${engineName(engine)}: ${counted(total, 'request')}${isInferred ? ', ~inferred' : ''}`)))));
}
