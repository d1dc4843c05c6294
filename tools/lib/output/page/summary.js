// SPDX-License-Identifier: MIT
// The heading, and the report's tables.
/* global model, element, duration, percentile, percent, bytes, processName, figure, showRange */

const TABLE_ROWS_MAX = 200;

function showHeading(report) {
  const alarm = text => Object.assign(element('span', text), { className: 'alarm' });
  const { command, trigger, kernel, started } = report.details;
  const culprits = report.processes.filter(process => process.resets).map(processName);
  const about = document.getElementById('about');

  if (report.simulated) about.append(alarm('SIMULATED GPU'));
  if (!report.whole) about.append(alarm('INCOMPLETE: see the notes'));
  if (report.filter) about.append(alarm(`FILTERED: ${report.filter}`));
  if (report.exit_status) about.append(alarm(`The command FAILED with status ${report.exit_status}`));
  if (report.gpu.resets) about.append(alarm(`GPU reset, caused by ${culprits.join(', ') || 'an unknown process'}`));
  about.append([command, trigger && `saved on ${trigger}`, kernel && `Linux ${kernel}`, started, report.source].filter(Boolean).join(' · '));

  const tiles = [
    ['duration', duration(report.duration_ns)],
    ['GPU busy', percent(report.gpu)],
    ['requests', figure(report.gpu.requests)],
    ['latency, median', percentile(report.gpu.latency, 'p50')],
    ['latency, p99', percentile(report.gpu.latency, 'p99')],
    ['waited', duration(report.waits.total_ns)],
    ['lost events', figure(report.lost_events)],
  ];
  if (report.frames) tiles.push(['frames', figure(report.frames.count)], ['frame GPU time, median', percentile(report.frames.gpu, 'p50')]);
  document.getElementById('tiles').append(...tiles.map(([name, value]) => element('div', element('b', value), name)));
}

function showTable(title, headings, items, cellsOf) {
  const line = (tag, cells) => element('tr', ...cells.map(cell => element(tag, cell)));
  const summary = document.getElementById('summary');

  if (!items.length) return;
  summary.append(element('h2', title), element('table', line('th', headings), ...items.slice(0, TABLE_ROWS_MAX).map(item => line('td', cellsOf(item)))));
  if (items.length > TABLE_ROWS_MAX) summary.append(element('p', `And ${items.length - TABLE_ROWS_MAX} more; --format json has them all.`));
}

function linkTo(timeNs, lengthNs) {
  const begin = timeNs - model.origin;
  const button = element('button', `at ${duration(begin)}`);

  button.addEventListener('click', () => showRange(begin - lengthNs, begin + 2 * lengthNs));
  return button;
}

function showUsage(title, usages, nameOf) {
  showTable(title, ['', 'busy', 'requests', 'queue p50', 'run p50', 'latency p50', 'latency p99', 'waits', 'waited'], usages, usage => [
    nameOf(usage), percent(usage), figure(usage.requests), percentile(usage.queue, 'p50'), percentile(usage.run, 'p50'),
    percentile(usage.latency, 'p50'), percentile(usage.latency, 'p99'), figure(usage.waits.count), duration(usage.waits.total_ns)]);
}

function showSpans(report) {
  const kind = report.frames ? 'frame' : 'batch';

  showTable('Spans', ['', 'count', 'total', 'self', 'p50', 'p99', 'max'], report.spans, span => [
    span.name, figure(span.count), duration(span.total_ns), duration(span.self_ns), ...['p50', 'p99', 'max'].map(key => percentile(span, key))]);
  showTable(report.frames ? 'Slowest frames' : 'Slowest batches', ['', 'GPU time', 'mostly in', ''], (report.frames || report.batches || { slowest: [] }).slowest,
    slow => [`${kind} ${slow.number}`, duration(slow.gpu_ns), slow.top_span || '-', linkTo(slow.time_ns, slow.gpu_ns)]);
  showTable('Stalls', ['', 'count', 'total', 'max'], report.stalls, stall => [stall.reason, figure(stall.count), duration(stall.total_ns), duration(stall.max_ns)]);
}

function showSummary(report) {
  showUsage('Engines', report.engines, engine => (report.devices.length > 1 ? `card${engine.device} ` : '') + (engine.name || 'unknown') +
    (engine.name === 'virtual' && engine.class ? ` ${engine.class}` : ''));
  showUsage('Processes', report.processes, processName);
  showTable('Slowest waits', ['', ''], report.waits.slowest, wait => [wait.explanation, linkTo(wait.time_ns, wait.duration_ns)]);
  showSpans(report);
  showTable('Objects', ['', 'created', 'size', 'peak', 'still live', 'size'], report.objects.creators, creator => [
    processName(creator), figure(creator.created), bytes(creator.created_bytes), bytes(creator.peak_bytes), figure(creator.live), bytes(creator.live_bytes)]);
  showTable('Counters that were not always 0', ['', 'min', 'mean', 'max'], report.counters.filter(row => row.pid === null && (row.min || row.max)),
    row => [row.name, figure(row.min), figure(row.mean), figure(row.max)]);
  document.getElementById('summary').append(element('h2', 'Notes'),
    element('ul', ...['~ is inferred, - unknown, and the rest measured.', ...report.notes].map(note => element('li', note))));
}

showHeading(model.report);
showSummary(model.report);
