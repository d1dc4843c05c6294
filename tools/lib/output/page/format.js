// SPDX-License-Identifier: MIT
// Figures as people read them, and elements that hold text and never markup.
/* exported element, duration, marked, percentile, percent, bytes, processName, figure */

function element(tag, ...children) {
  const made = document.createElement(tag);
  made.append(...children);
  return made;
}

function scaled(value, step, units) {
  if (value === null) return '-';
  let unit = 0;
  for (; Math.abs(value) >= 999.5 && unit + 1 < units.length; unit++) value /= step;
  return `${unit ? Number(value.toPrecision(3)) : Math.round(value)} ${units[unit]}`;
}

const duration = ns => scaled(ns, 1000, ['ns', 'µs', 'ms', 's']);
const bytes = count => scaled(count, 1024, ['B', 'KiB', 'MiB', 'GiB', 'TiB']);
const figure = value => (value === null ? '-' : Number(value.toPrecision(6)).toLocaleString('en'));
const marked = (text, isInferred) => (isInferred && text !== '-' ? '~' : '') + text;
const percentile = (times, key) => marked(duration(times[`${key}_ns`]), times.basis === 'inferred');

function percent(usage) {
  if (usage.busy_percent === null) return '-';
  return marked(`${usage.busy_percent.toFixed(1)}%`, usage.busy_basis === 'inferred');
}

function processName(process) {
  if (!process || process.pid === null) return 'driver or unknown';
  return `${process.name || ''} (${process.pid_is_thread ? 'tid' : 'pid'} ${process.pid})`.trim();
}
