// SPDX-License-Identifier: MIT
// What is known of an item, in words. Every figure here is the analysis's own.
import { bytes, counted, duration, figure, marked, moment, UNKNOWN } from './format.js';
import { beginOf, data, endOf, isFinished, latencyIsInferred, latencyOf, ownerOf, processName, report, requestName, requestOf } from './model.js';
import { rowOf } from './rows.js';

/** @typedef {import('./model.js').Item} Item */
/** @typedef {{title: string, facts: [string, string][]}} Description */

/** @param {Item} item @param {string} key */
export const timeIn = ({ track, index }, key) => marked(duration(track.value(key, index)), track.isInferred(key, index));

/** @param {Item} request */
export const latencyIn = ({ index }) => marked(duration(latencyOf(index)), latencyIsInferred(index));

/** @param {Item} item */
export const lengthOf = item => (isFinished(item) ? '' : 'over ') + duration(endOf(item) - beginOf(item));

/** @param {string} name @param {string | null | false} value @returns {[string, string][]} */
const optional = (name, value) => (value ? [[name, value]] : []);

/** @param {Item} item @returns {Description} */
function aboutRequest(item) {
  const { track, index } = item;
  const preemptions = track.value('preemptions', index);

  return {
    title: `${requestName(item)}, from ${ownerOf(item)}`,
    facts: [['queue', timeIn(item, 'started_after_ns')], ['dependencies', timeIn(item, 'ready_after_ns')], ['run', timeIn(item, 'run_ns')], ['latency', latencyIn(item)],
      ...optional('preempted', preemptions !== null && (preemptions === 1 ? 'once' : counted(preemptions, 'time'))),
      ...optional("the driver's job:", track.text('job', index)),
      ...optional('caused', track.basis('guilty', index) > 0 && 'a GPU reset'),
      ...optional('its end', !track.hasEnded(index) && 'is not in the capture'),
      ...optional('it is drawn until its retirement,', track.hasEnded(index) && latencyOf(index) === null && 'which can be a second after its end')],
  };
}

/** @param {Item} item @returns {Description} */
function aboutRun(item) {
  const request = requestOf(item);
  const { title, facts } = request ? aboutRequest(request) : { title: `${requestName(item)}, from ${ownerOf(item)}, whose submit is not in the capture`, facts: [] };

  return { title, facts: [['this slice', marked(lengthOf(item), item.track.text('basis', item.index) === 'inferred')], ...facts] };
}

/** @param {Item} item @returns {Description} */
function aboutFrame(item) {
  const { track, index } = item;
  const [rival, missed] = [track.value('rival', index), track.value('missed', index)];

  return {
    title: track.text('explanation', index) || `a frame of ${ownerOf(item)}`,
    facts: [...optional('at fault:', rival !== null && processName(rival + 1)),
      ['from submit to screen', track.text('name', index) === 'frame (dropped)' ? 'never shown' : timeIn(item, 'to_screen_ns')],
      ['since the previous frame', timeIn(item, 'since_previous_ns')], ['on the GPU', timeIn(item, 'gpu_busy_ns')],
      ...optional('missed vblanks', missed !== null && figure(missed))],
  };
}

/** @param {Item} item @returns {Description} */
function aboutWait(item) {
  const { track, index } = item;

  return {
    title: track.text('explanation', index) || `a wait of ${ownerOf(item)}. This page is too large to explain every wait; one made with --from and --to does.`,
    facts: [['length', lengthOf(item)], ['through', track.text('via', index) || UNKNOWN], ['main cause', track.text('cause', index) || UNKNOWN]],
  };
}

/** @param {Item} item @returns {Description} */
function aboutReset(item) {
  const { track, index } = item;
  const hang = report.hangs.find(other => Math.abs(other.time_ns - data.origin - beginOf(item)) < 1000);

  return { title: hang ? hang.explanation : `GPU reset${track.value('value', index) ? `, caused by ${track.text('process', index) || 'an unknown process'}` : ''}`, facts: [] };
}

/** @param {Item} item @param {(value: Maybe) => string} format @returns {Description} */
function aboutValue(item, format) {
  const row = rowOf(item);
  const process = item.track.column('owner')[item.index];
  const leak = process && report.findings.find(({ kind, pid }) => kind === 'leak' && pid === data.processes[process - 1].pid);

  return { title: leak ? leak.explanation : row ? row.label : item.track.kind, facts: [['value', format(item.track.value('value', item.index))], ['for', duration(endOf(item) - beginOf(item))]] };
}

/** @type {Record<string, (item: Item) => Description>} */
const ABOUT = {
  request: aboutRequest,
  run: aboutRun,
  frame: aboutFrame,
  wait: aboutWait,
  reset: aboutReset,
  memory: item => aboutValue(item, bytes),
  counter: item => aboutValue(item, figure),
  frequency: item => aboutValue(item, figure),
  screen: item => ({ title: `${item.track.text('screen', item.index)} showed a frame of ${ownerOf(item)}`,
    facts: [['for', timeIn(item, 'shown_for_ns')], ['from vblank', figure(item.track.value('vblank', item.index))]] }),
  span: item => ({ title: `span ${item.track.text('name', item.index)}`,
    facts: [['took', lengthOf(item)], ['self', timeIn(item, 'self_ns')], ['frame', figure(item.track.value('frame', item.index))], ...optional('with', item.track.text('params', item.index))] }),
  loss: ({ track, index }) => ({ title: `Lost here: ${track.value('value', index) === null ? 'an unknown number of events' : counted(track.column('value')[index], 'event')}`, facts: [] }),
};

/** @param {Item} item @returns {Description} */
export function describe(item) {
  const { title, facts } = ABOUT[item.track.kind] ? ABOUT[item.track.kind](item) : { title: item.track.kind, facts: [] };
  return { title, facts: [['at', moment(beginOf(item))], ...facts] };
}
