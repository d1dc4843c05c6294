// SPDX-License-Identifier: MIT
// The page's theme, and a colour for each process, context and name of a span.
import { state } from './state.js';

/** @typedef {{css: string, pixel: number}} Colour `pixel` is as in ImageData, with no alpha. */

// Hues this far apart never come round to the same one.
const GOLDEN_ANGLE = 137.508;
const LIGHTNESSES = [0.55, 0.43, 0.66];

export const theme = { paper: '', ink: '', faint: '', line: '', panel: '', alarm: '', accent: '', hatching: /** @type {CanvasPattern | string} */ ('') };

/** @param {number} hue @param {number} saturation @param {number} lightness @returns {Colour} */
function fromHsl(hue, saturation, lightness) {
  const reach = saturation * Math.min(lightness, 1 - lightness);
  const [red, green, blue] = [0, 8, 4].map(shift => {
    const sector = (shift + hue / 30) % 12;
    return Math.round(255 * (lightness - reach * Math.max(Math.min(sector - 3, 9 - sector, 1), -1)));
  });
  return { css: `rgb(${red}, ${green}, ${blue})`, pixel: blue << 16 | green << 8 | red };
}

const NOBODY = fromHsl(220, 0.1, 0.58);
export const HITCH = fromHsl(0, 0.75, 0.5);

/** @param {number} saturation @returns {(number: number) => Colour} */
function palette(saturation) {
  /** @type {Map<number, Colour>} */
  const colours = new Map([[0, NOBODY]]);

  return number => {
    let colour = colours.get(number);
    if (!colour) colours.set(number, colour = fromHsl((78 + number * GOLDEN_ANGLE) % 360, saturation, LIGHTNESSES[(number - 1) % LIGHTNESSES.length]));
    return colour;
  };
}

export const ownerColour = palette(0.62);
const nameColour = palette(0.25);

/**
 * The column by which a track's items are coloured.
 * @param {import('./model.js').Track} track
 */
export const colourKey = track => (state.colour === 'ctx' && track.columns.has('ctx') ? 'ctx' : 'owner');

/** @param {import('./model.js').Track} track @returns {(index: number) => Colour} */
export function coloursOf(track) {
  const isSpan = track.kind === 'span';
  const column = track.column(isSpan ? 'name' : colourKey(track));

  if (track.kind === 'frame') return index => (track.text('name', index) === 'hitch' ? HITCH : ownerColour(column[index]));
  return index => (isSpan ? nameColour : ownerColour)(column[index]);
}

export function readTheme() {
  const style = getComputedStyle(document.body);
  const tile = Object.assign(document.createElement('canvas'), { width: 6, height: 6 });
  const pen = /** @type {CanvasRenderingContext2D} */ (tile.getContext('2d'));

  for (const name of /** @type {const} */ (['paper', 'ink', 'faint', 'line', 'panel', 'alarm', 'accent'])) theme[name] = style.getPropertyValue(`--${name}`);
  pen.strokeStyle = theme.paper;
  pen.globalAlpha = 0.7;
  pen.moveTo(0, 6);
  pen.lineTo(6, 0);
  pen.stroke();
  theme.hatching = pen.createPattern(tile, 'repeat') || '';
}
