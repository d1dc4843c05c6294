// SPDX-License-Identifier: MIT
// Figures as the text report prints them.

export const UNKNOWN = '-';

/** @param {Maybe} value @param {number} step @param {string[]} units */
function scaled(value, step, units) {
  if (value === null) return UNKNOWN;
  let unit = 0;
  for (; Math.abs(value) >= 999.5 && unit + 1 < units.length; unit++) value /= step;
  return `${value.toFixed(!unit || value >= 99.95 ? 0 : value >= 9.995 ? 1 : 2)} ${units[unit]}`;
}

/** @param {Maybe} ns */
export const duration = ns => scaled(ns, 1000, ['ns', 'us', 'ms', 's']);

/** @param {Maybe} count */
export const bytes = count => scaled(count, 1024, ['B', 'KiB', 'MiB', 'GiB', 'TiB']);

/** @param {Maybe} value */
export const figure = value => (value === null ? UNKNOWN : (Number.isInteger(value) ? value : Number(value.toPrecision(6))).toLocaleString('en'));

/** @param {Maybe} value */
export const percent = value => (value === null ? UNKNOWN : `${value.toFixed(1)}%`);

/** @param {number} ns */
export const moment = ns => `${(ns / 1e9).toFixed(6)} s`;

/** @param {string} text @param {boolean} isInferred */
export const marked = (text, isInferred) => (isInferred && text !== UNKNOWN ? '~' : '') + text;

/** @param {number} count @param {string} noun */
export const counted = (count, noun) => `${figure(count)} ${noun}${count === 1 ? '' : 's'}`;
