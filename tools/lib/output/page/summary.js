// SPDX-License-Identifier: MIT
// The heading, and the report's tables.
/* global model, element, duration, marked, percentile, percent, bytes, processName, figure, showRange */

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

function linkTo(timeNs, lengthNs) {
  const begin = timeNs - model.origin;
  const button = element('button', `at ${duration(begin)}`);

  button.addEventListener('click', () => showRange(begin - lengthNs, begin + 2 * lengthNs));
  return button;
}

const FORMATS = { ns: duration, bytes, number: figure, percent: value => `${value.toFixed(1)}%`, text: String };

function cellOf([unit, value, isInferred, lengthNs]) {
  if (unit === 'link') return linkTo(value, lengthNs);
  return value === null ? '-' : marked(FORMATS[unit](value), isInferred);
}

function showTable({ title, headings, rows, count }) {
  const line = (tag, cells) => element('tr', ...cells.map(cell => element(tag, cell)));
  const summary = document.getElementById('summary');

  if (!count) return;
  summary.append(element('h2', title), element('table', line('th', headings), ...rows.map(row => line('td', row.map(cellOf)))));
  if (count > rows.length) summary.append(element('p', `And ${count - rows.length} more; --format json has them all.`));
}

function showSummary(report) {
  model.tables.forEach(showTable);
  document.getElementById('summary').append(element('h2', 'Notes'),
    element('ul', ...['~ is inferred, - unknown, and the rest measured.', ...report.notes].map(note => element('li', note))));
}

showHeading(model.report);
showSummary(model.report);
