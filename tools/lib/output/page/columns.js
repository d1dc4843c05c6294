// SPDX-License-Identifier: MIT
// Unpacks the items that page_columns.c has packed. A column is decoded when it is first needed.

const SLOTS = 1024;
const FIXED_COLUMNS = 9;
const INFERRED = 1;

class Texts {
  /** @param {Uint8Array} data */
  constructor(data) {
    this.data = data;
    this.decoder = new TextDecoder();
    /** @type {number[]} */
    this.starts = [0];
    /** @type {(string | null)[]} */
    this.decoded = [null];
  }

  /** @param {number} number from 1, or 0 for none */
  at(number) {
    while (this.starts.length <= number) this.starts.push(this.data.indexOf(0, this.starts[this.starts.length - 1]) + 1);
    if (this.decoded[number] === undefined) this.decoded[number] = this.decoder.decode(this.data.subarray(this.starts[number - 1], this.starts[number] - 1));
    return this.decoded[number];
  }
}

/** @param {Uint8Array} data @param {Float64Array} out */
function readNumbers(data, out) {
  for (let i = 0, at = 0; i < out.length; i++) {
    let byte = data[at++];
    let value = byte & 0x7f;
    for (let weight = 128; byte > 0x7f; weight *= 128) {
      byte = data[at++];
      value += (byte & 0x7f) * weight;
    }
    out[i] = value;
  }
}

/** @param {Float64Array} steps @param {Float64Array | null} contexts */
function addSteps(steps, contexts) {
  const last = new Float64Array(SLOTS);

  for (let i = 0; i < steps.length; i++) {
    const slot = contexts ? contexts[i] & (SLOTS - 1) : 0;
    const half = steps[i] / 2;
    steps[i] = last[slot] += half === Math.floor(half) ? half : -half - 0.5;
  }
}

/** The items of one kind. Each is known by its index. */
export class Track {
  /** @param {TrackData} about @param {Uint8Array} data @param {Texts} texts @param {number} captureEnd */
  constructor(about, data, texts, captureEnd) {
    let at = 0;

    this.kind = about.kind;
    this.count = about.count;
    this.texts = texts;
    /** @type {Map<string, {coding: string, data: Uint8Array, shift: number, values: Float64Array | null}>} */
    this.columns = new Map(about.columns.map(({ key, coding, size }, i) =>
      [key, { coding, data: data.subarray(at, at += size), shift: 2 * (i - FIXED_COLUMNS), values: null }]));
    this.begins = this.column('begin');
    this.lengths = this.column('length');
    this.bases = this.column('bases');
    /** An item that had not ended lasts until the capture does. */
    this.ends = new Float64Array(this.count);
    for (let i = 0; i < this.count; i++) this.ends[i] = this.lengths[i] ? this.begins[i] + this.lengths[i] - 1 : Math.max(captureEnd, this.begins[i]);
  }

  /** @param {string} key */
  about(key) {
    const column = this.columns.get(key);
    if (!column) throw new Error(`${this.kind} has no ${key}`);
    return column;
  }

  /**
   * An unknown value is 0 here.
   * @param {string} key
   * @returns {Float64Array}
   */
  column(key) {
    const column = this.about(key);

    if (column.values) return column.values;
    if (column.coding === 'real') return (column.values = new Float64Array(column.data.slice().buffer));
    column.values = new Float64Array(this.count);
    readNumbers(column.data, column.values);
    if (column.coding !== 'plain') addSteps(column.values, column.coding === 'slot' && this.columns.has('ctx') ? this.column('ctx') : null);
    return column.values;
  }

  /** @param {string} key @param {number} index */
  basis(key, index) {
    return this.bases[index] >> this.about(key).shift & 3;
  }

  /** @param {string} key @param {number} index */
  isInferred(key, index) {
    return this.basis(key, index) === INFERRED;
  }

  /** @param {string} key @param {number} index */
  value(key, index) {
    return this.basis(key, index) ? this.column(key)[index] : null;
  }

  /** @param {string} key @param {number} index */
  text(key, index) {
    return this.texts.at(this.column(key)[index]);
  }

  /** @param {number} index */
  hasEnded(index) {
    return this.lengths[index] > 0;
  }

  /** @param {(index: number) => boolean} test */
  filter(test) {
    const found = [];
    for (let i = 0; i < this.count; i++) if (test(i)) found.push(i);
    return found;
  }

  /** @param {string} key @param {number} value */
  where(key, value) {
    const column = this.column(key);
    const found = [];
    for (let i = column.indexOf(value); i >= 0; i = column.indexOf(value, i + 1)) found.push(i);
    return found;
  }
}

/** @param {string} text @param {TrackData[]} about @param {number} captureEnd */
export async function unpack(text, about, captureEnd) {
  const characters = atob(text.slice(text.indexOf('\n'), text.lastIndexOf('\n====')));
  const packed = new Uint8Array(characters.length);
  for (let i = 0; i < packed.length; i++) packed[i] = characters.charCodeAt(i);

  const stream = /** @type {ReadableStream} */ (new Response(packed).body).pipeThrough(new DecompressionStream('gzip'));
  const data = new Uint8Array(await new Response(stream).arrayBuffer());
  const sizes = about.map(track => track.columns.reduce((sum, column) => sum + column.size, 0));
  const texts = new Texts(data.subarray(sizes.reduce((sum, size) => sum + size)));
  let at = 0;

  return about.map((track, i) => new Track(track, data.subarray(at, at += sizes[i]), texts, captureEnd));
}
