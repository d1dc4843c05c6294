// SPDX-License-Identifier: MIT
// Which items the reader's choice of process, name, cgroup and engine leaves in.
import { data } from './model.js';
import { state } from './state.js';

const OF_ENGINES = ['run', 'unplaced', 'request', 'wait'];
const OF_PROCESSES = [...OF_ENGINES, 'frame', 'span', 'memory'];

/**
 * The values of state.who that choose a process.
 * @param {ProcessData} process
 * @param {number} index
 */
export const choicesOf = (process, index) => [`process:${index}`, `name:${process.name || ''}`, `cgroup:${process.cgroup || ''}`];

export const isFiltered = () => Boolean(state.who || state.engine);

/** @param {import('./model.js').Track} track @returns {(index: number) => boolean} */
export function filterFor(track) {
  const byProcess = Boolean(state.who) && OF_PROCESSES.includes(track.kind);
  const engine = OF_ENGINES.includes(track.kind) ? Number(state.engine) : 0;
  if (!byProcess && !engine) return () => true;

  const isChosen = [false, ...data.processes.map((process, i) => choicesOf(process, i).includes(state.who))];
  const [processes, engines] = [track.column('owner'), track.column('engine')];
  return index => (!byProcess || isChosen[processes[index]]) && (!engine || engines[index] === engine);
}
