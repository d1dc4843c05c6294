// SPDX-License-Identifier: MIT
// Latency for each engine, all on one logarithmic scale.
/* global model, element, duration, marked, MEASURED */

const BINS = 40;
const BAR_WIDTH = 8;
const CHART_HEIGHT = 64;

function svg(tag, attributes, ...children) {
  const made = document.createElementNS('http://www.w3.org/2000/svg', tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.append(...children);
  return made;
}

function chart(counts, edge) {
  const most = Math.max(...counts);
  const bars = counts.map((count, bin) => {
    const height = count && Math.max(2, CHART_HEIGHT * count / most);
    return svg('rect', { x: bin * BAR_WIDTH, y: CHART_HEIGHT - height, width: BAR_WIDTH - 1, height },
      svg('title', {}, `${count} from ${duration(edge(bin))} to ${duration(edge(bin + 1))}`));
  });
  const labels = ['start', 'middle', 'end'].map((anchor, i) =>
    svg('text', { x: i * BINS * BAR_WIDTH / 2, y: CHART_HEIGHT + 14, 'text-anchor': anchor }, duration(edge(i * BINS / 2))));

  return svg('svg', { width: BINS * BAR_WIDTH, height: CHART_HEIGHT + 18 }, ...bars, ...labels);
}

function showHistograms(requests) {
  const logOf = request => Math.log(Math.max(request.end - request.begin, 1));
  const low = requests.reduce((least, request) => Math.min(least, logOf(request)), Infinity);
  const step = Math.max(requests.reduce((most, request) => Math.max(most, logOf(request)), 0) - low, 0.1) / BINS;
  const engines = new Map();

  for (const request of requests) {
    if (!engines.has(request.engine)) engines.set(request.engine, { counts: new Array(BINS).fill(0), total: 0, isInferred: false });
    const engine = engines.get(request.engine);
    engine.counts[Math.min(Math.floor((logOf(request) - low) / step), BINS - 1)]++;
    engine.total++;
    engine.isInferred = engine.isInferred || request.endBasis !== MEASURED;
  }
  if (!engines.size) return;

  document.getElementById('histograms').append(element('h2', 'Latency, from submit to completion'),
    element('div', ...[...engines].map(([index, { counts, total, isInferred }]) => element('figure',
      chart(counts, bin => Math.exp(low + bin * step)),
      element('figcaption', `${model.engines[index]}: ${total} requests${isInferred ? `, ${marked('inferred', true)}` : ''}`)))));
}

showHistograms(model.items.request.filter(request => request.hasEnded && request.endBasis));
