// SPDX-License-Identifier: MIT
// What is known of the thing that was clicked.
/* exported showDetails */
/* global model, element, duration, marked, processName, figure, bytes, phasesOf, INFERRED, MEASURED */

const ownerOf = item => processName(model.processes[item.process]);
const requestName = request => `request ${request.ctx}:${request.seqno} on ${model.engines[request.engine]}`;

function aboutRequest(request) {
  const facts = phasesOf(request).map(([name, begin, end, isInferred]) => [name, marked(duration(end - begin), isInferred)]);

  facts.push(['latency', request.hasEnded && request.endBasis ? marked(duration(request.end - request.begin), request.endBasis !== MEASURED) : '-']);
  if (!request.hasEnded) facts.push(['it had not ended', 'when the capture did']);
  else if (!request.endBasis) facts.push(['it is drawn until its retirement', 'which can be a second after its end']);
  if (request.preemptions) facts.push(['preempted', `${request.preemptions} times`], ['on the engine', marked(duration(request.run_ns), request.runBasis === INFERRED)]);
  if (request.guilty) facts.push(['caused', 'a GPU reset']);
  return [`${requestName(request)}, from ${ownerOf(request)}`, facts];
}

function aboutSpan(span) {
  const request = model.requests.get(span.serial);
  const facts = [['took', duration(span.end - span.begin)], ['self', duration(span.self_ns)], ['frame', String(span.frame)]];

  for (let i = 0; span.params && i < span.params.length; i += 2) facts.push([span.params[i], span.params[i + 1]]);
  return [`span ${span.name}${request ? `, in ${requestName(request)}` : ''}`, facts];
}

function aboutRun(run) {
  const request = model.requests.get(run.serial);
  const [title, facts] = request ? aboutRequest(request) : [`a request from before the capture, from ${ownerOf(run)}`, []];

  return [title, [['this slice', marked(duration(run.end - run.begin), run.isInferred)], ...facts]];
}

function aboutFrame(frame) {
  const facts = [[frame.name === 'frame (dropped)' ? 'never shown, and done after' : 'from submit to screen', duration(frame.end - frame.begin)]];

  if (frame.since_previous_ns !== null) facts.push(['since the previous frame', duration(frame.since_previous_ns)]);
  if (frame.gpu_busy_ns !== null) facts.push(['on the GPU', duration(frame.gpu_busy_ns)]);
  if (frame.missed) facts.push(['missed vblanks', String(frame.missed)]);
  return [frame.explanation || `a frame of ${ownerOf(frame)}`, facts];
}

const ABOUT = {
  frame: aboutFrame,
  screen: shown => [`${shown.screen} showed a frame of ${ownerOf(shown)}`, [['for', duration(shown.end - shown.begin)], ['from vblank', String(shown.vblank)]]],
  request: aboutRequest,
  run: aboutRun,
  span: aboutSpan,
  wait: wait => [wait.explanation, []],
  memory: point => [point.name, [['held', bytes(point.value)], ['for', duration(point.end - point.begin)]]],
  counter: point => [point.name, [['value', figure(point.value)], ['over', duration(point.end - point.begin)]]],
  reset: reset => [`GPU reset${reset.value ? `, caused by ${reset.process || 'an unknown process'}` : ''}`, []],
  loss: loss => [`${loss.value === null ? 'Some' : loss.value} events were lost`, []],
};

function showDetails(item) {
  const [title, facts] = item ? ABOUT[item.kind](item) : ['Nothing is there.', []];

  if (item) facts.unshift(['at', `${(item.begin / 1e9).toFixed(6)} s`]);
  document.getElementById('details').replaceChildren(element('div', element('b', title)),
    ...facts.map(([name, value]) => element('span', `${name} `, element('b', value))));
}
