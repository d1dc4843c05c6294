// SPDX-License-Identifier: MIT
// Joins the parts of the page. What it exports is in the global "page", for tests and benchmarks.
import { readTheme } from './colours.js';
import { addControls, showChoices } from './controls.js';
import { showDetails } from './details.js';
import { find } from './dom.js';
import { forgetFinding, showFirstScreen } from './findings.js';
import { showHistograms } from './histograms.js';
import { followKeys } from './keys.js';
import { showLegend } from './legend.js';
import { showLists } from './lists.js';
import { load } from './model.js';
import { scrollTo } from './navigate.js';
import { lightChain, paint, repaint } from './paint.js';
import { followPointer } from './pointer.js';
import { showRange } from './range.js';
import { makeRows } from './rows.js';
import { addSearch, forgetMatches } from './search.js';
import { onChange, readAddress, state } from './state.js';
import { showSummary } from './summary.js';
import { layOut, panes, resize } from './timeline.js';

export { latencyOf, tracks } from './model.js';
export { chain, paint } from './paint.js';
export { rangeFigures } from './range.js';
export { adjust, state, viewOf } from './state.js';
export { panes } from './timeline.js';

/** @type {string | null} */
let filterShown = null;

/** This is slow for a large capture, and Back gives the whole state, changed or not. */
function applyFilter() {
  if (filterShown === `${state.who} ${state.engine}`) return;
  filterShown = `${state.who} ${state.engine}`;
  makeRows();
  showLists();
  requestAnimationFrame(() => setTimeout(showHistograms));
}

function followState() {
  onChange(['who', 'engine'], applyFilter);
  onChange(['who', 'engine', 'pinned', 'folded', 'expanded', 'counters'], layOut);
  onChange(['who', 'engine', 'colour', 'counters', 'phases'], showChoices);
  onChange(['who', 'engine', 'colour'], showLegend);
  onChange(['who', 'engine', 'range'], showRange);
  onChange(['who', 'engine', 'query'], forgetMatches);
  for (const listener of [lightChain, showDetails, forgetFinding]) onChange(['selected'], listener);
  onChange(/** @type {(keyof typeof state)[]} */ (Object.keys(state)), repaint);
}

function followAddress() {
  readAddress();
  if (state.selected) scrollTo([state.selected]);
}

function followWindow() {
  addEventListener('popstate', followAddress);
  addEventListener('resize', () => {
    resize();
    paint();
  });
  matchMedia('(prefers-color-scheme: dark)').addEventListener('change', () => {
    readTheme();
    showLegend();
    paint();
  });
  for (const pane of panes) pane.root.addEventListener('scroll', repaint);
}

async function open() {
  showFirstScreen();
  showSummary();
  readTheme();
  await load();
  addControls();
  addSearch();
  followState();
  followAddress();
  followWindow();
  followPointer();
  followKeys();
  paint();
}

export const ready = open().catch(error => {
  find('#details').textContent = `The timeline cannot be shown: ${error}. It needs Chromium 103, Firefox 113 or Safari 16.4.`;
  throw error;
});
