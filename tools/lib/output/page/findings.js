// SPDX-License-Identifier: MIT
// The first screen: the heading, the main figures, and what is wrong.
import { element, find } from './dom.js';
import { duration, figure, marked, percent } from './format.js';
import { report } from './model.js';
import { jumpToFinding } from './navigate.js';

const FINDINGS_SHOWN = 4;

/** @type {Record<string, string>} */
const KINDS = { reset: 'Reset', loss: 'Incomplete', leak: 'Leak', hitch: 'Hitch', wait: 'Slow wait' };

/** @param {Distribution} times @param {'p50_ns' | 'p99_ns'} key */
const percentile = (times, key) => marked(duration(times[key]), times.basis === 'inferred');

function showHeading() {
  const { command, trigger, kernel, started } = report.details;
  const alarms = [report.simulated && 'SIMULATED GPU', !report.whole && 'INCOMPLETE: see the notes', report.filter && `FILTERED: ${report.filter}`,
    report.exit_status && `The command FAILED with status ${report.exit_status}`];

  find('#about').append(...alarms.flatMap(text => (text ? [element('span', { className: 'alarm' }, text)] : [])),
    [command, trigger && `saved on ${trigger}`, kernel && `Linux ${kernel}`, started, report.source].filter(Boolean).join(' · '));
}

function showTiles() {
  const { gpu, presents, frames } = report;
  const tiles = [
    ['duration', duration(report.duration_ns)],
    [report.filter ? 'busy, of what the filter passes' : 'GPU busy', marked(percent(gpu.busy_percent), gpu.busy_basis === 'inferred')],
    ['requests', figure(gpu.requests)],
    ['latency, median', percentile(gpu.latency, 'p50_ns')],
    ['latency, p99', percentile(gpu.latency, 'p99_ns')],
    ['waited', duration(report.waits.total_ns)],
    ['lost events', figure(report.lost_events)],
  ];

  if (presents && presents.length) {
    tiles.push(['frames for a screen', figure(presents.reduce((sum, { count }) => sum + count, 0))],
      ['hitches', figure(presents.reduce((sum, { hitch_count: count }) => sum + count, 0))]);
  } else if (frames) {
    tiles.push(['frames', figure(frames.count)], ['frame GPU time, median', percentile(frames.gpu, 'p50_ns')]);
  }
  find('#tiles').append(...tiles.map(([name, value]) => element('div', {}, element('b', {}, value), name)));
}

/** @param {Finding} finding */
function findingButton({ kind, time_ns: time, duration_ns: length, pid, explanation }) {
  const button = element('button', { className: 'finding' }, element('b', {}, KINDS[kind]), element('span', {}, explanation));

  button.addEventListener('click', () => {
    jumpToFinding(kind, time, length, pid);
    button.setAttribute('aria-current', 'true');
  });
  return button;
}

export function forgetFinding() {
  for (const button of document.querySelectorAll('.finding[aria-current]')) button.removeAttribute('aria-current');
}

export function showFirstScreen() {
  const buttons = report.findings.map(findingButton);
  const rest = buttons.splice(FINDINGS_SHOWN);

  showHeading();
  showTiles();
  find('#findings').append(...buttons, ...rest.length ? [element('details', {}, element('summary', {}, `${rest.length} more`), ...rest)] : [],
    buttons.length ? '' : element('p', {}, 'No reset, leak, hitch or slow wait was found. The notes, at the end, say what this capture could not show.'));
}
