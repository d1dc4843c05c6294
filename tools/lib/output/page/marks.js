// SPDX-License-Identifier: MIT
// The shapes that items are drawn with. They differ in more than colour.
import { theme } from './colours.js';
import { latencyIsInferred, tracks } from './model.js';

/** @typedef {CanvasRenderingContext2D} Pen */

const CHARACTER_WIDTH = 6.5;
export const FONT = '11px system-ui, sans-serif';

/** The parts of a request's bar. A height of 0 is an empty outline, for a time that is no part of its latency. */
export const PHASES = {
  dependencies: { height: 0.15, label: 'queued, for dependencies' },
  queued: { height: 0.45, label: 'queued' },
  started: { height: 1, label: 'started' },
  flight: { height: 0.7, label: 'in flight, start unknown' },
  unknown: { height: 0, label: 'completion not seen: drawn until its retirement, or the end' },
};

/** @typedef {keyof typeof PHASES} Phase */

/**
 * Each is its name, begin and end, and whether it is inferred.
 * @param {number} index
 * @returns {[Phase, number, number, boolean][]}
 */
export function phasesOf(index) {
  const { request } = tracks;
  const [begin, end] = [request.begins[index], request.ends[index]];
  const hasEnd = request.hasEnded(index) && request.basis('end_basis', index) > 0;
  const ready = Math.min(begin + request.column('ready_after_ns')[index], end);
  const queue = request.value('started_after_ns', index);

  if (queue === null) return [['dependencies', begin, ready, false], [hasEnd ? 'flight' : 'unknown', ready, end, latencyIsInferred(index)]];
  const start = Math.min(Math.max(begin + queue, ready), end);
  const isInferred = request.isInferred('started_after_ns', index);
  return [['dependencies', begin, ready, false], ['queued', ready, start, isInferred], [hasEnd ? 'started' : 'unknown', start, end, isInferred || latencyIsInferred(index)]];
}

/** @param {Pen} pen @param {number} left @param {number} right @param {number} top @param {number} height @param {string} colour */
export function paintBox(pen, left, right, top, height, colour, isInferred = false) {
  const x = Math.round(left);
  const width = Math.max(Math.round(right) - x - Number(right - left > 4), 1);

  pen.fillStyle = colour;
  pen.fillRect(x, top, width, height);
  if (!isInferred) return;
  pen.fillStyle = theme.hatching;
  pen.fillRect(x, top, width, height);
}

/** @param {Pen} pen @param {Phase} phase @param {number} left @param {number} right @param {number} top @param {number} height @param {string} colour */
export function paintPhase(pen, phase, left, right, top, height, colour, isInferred = false) {
  const tall = Math.max(Math.round(height * PHASES[phase].height), 2);

  if (PHASES[phase].height) {
    paintBox(pen, left, right, top + (height - tall >> 1), tall, colour, isInferred);
    return;
  }
  pen.strokeStyle = colour;
  pen.setLineDash([2, 2]);
  pen.strokeRect(Math.round(left) + 0.5, top + 2.5, Math.max(Math.round(right - left) - 1, 1), height - 5);
  pen.setLineDash([]);
}

/**
 * On a plate of the paper's colour, so that it can be read on any bar.
 * @param {Pen} pen
 * @param {string} text
 * @param {number} left
 * @param {number} right
 * @param {number} middle
 */
export function paintLabel(pen, text, left, right, middle) {
  const fits = Math.floor((right - left - 10) / CHARACTER_WIDTH);
  if (fits < 4) return;

  const shown = text.length > fits ? `${text.slice(0, fits - 1)}…` : text;
  pen.fillStyle = theme.paper;
  pen.fillRect(Math.round(left) + 3, Math.round(middle) - 6, Math.min(Math.ceil(pen.measureText(shown).width) + 4, right - left - 6), 12);
  pen.fillStyle = theme.ink;
  pen.fillText(shown, Math.round(left) + 5, Math.round(middle) + 1, right - left - 10);
}

/** @param {Pen} pen @param {number} x @param {number} top @param {string} colour */
export function paintTriangle(pen, x, top, colour) {
  pen.fillStyle = colour;
  pen.beginPath();
  pen.moveTo(x - 5, top);
  pen.lineTo(x + 5, top);
  pen.lineTo(x, top + 8);
  pen.fill();
}

/**
 * A reset's line is solid, and a loss's is dashed.
 * @param {Pen} pen
 * @param {string} kind
 * @param {number} x
 * @param {number} height
 */
export function paintLine(pen, kind, x, height) {
  pen.strokeStyle = kind === 'reset' ? theme.alarm : theme.ink;
  pen.lineWidth = 2;
  pen.setLineDash(kind === 'reset' ? [] : [4, 3]);
  pen.beginPath();
  pen.moveTo(Math.round(x), 0);
  pen.lineTo(Math.round(x), height);
  pen.stroke();
  pen.setLineDash([]);
  pen.lineWidth = 1;
}
