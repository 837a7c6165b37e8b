// Sends a test message to a peer, and shows the reports of its hops as they come.

import { queueHref } from '../core/address.js';
import { call, get, Problem, queuePath } from '../core/api.js';
import { h } from '../core/dom.js';
import { doing, openDialog } from '../ui/dialog.js';
import { actions, button, code, link, notice, problemNotice, table, time } from '../ui/parts.js';
import { peerPath } from './join.js';

const REPORTS = 'waybill.reports';
const FIRST_REST_MILLIS = 250;
const LONGEST_REST_MILLIS = 3000;

export const testRoute = ({ name }) => doing(async () => {
  const { id } = await call('POST', peerPath(name, '/test'));
  follow(openDialog(`Test of the route to ${name}`), name, id);
});

async function follow(dialog, peer, id) {
  const show = (...content) => dialog.show(h('div.stack', { role: 'status' }, content), actions(button('Close', dialog.close)));
  let reports = [];
  show(outcome(peer, id, reports));
  try {
    for (let rest = FIRST_REST_MILLIS; dialog.element.open; rest = Math.min(2 * rest, LONGEST_REST_MILLIS)) {
      await new Promise((resolve) => setTimeout(resolve, rest));
      // Reading content is audited, so it waits until the headers show something new.
      if ((await reportsOf(id, false)).length > reports.length) reports = await reportsOf(id, true);
      show(outcome(peer, id, reports));
    }
  } catch (problem) {
    if (!(problem instanceof Problem)) throw problem;
    show(problemNotice(problem, 'The test was sent, but its reports cannot be read'), h('p', 'Their correlation id is ', code(id), '.'));
  }
}

/** The report queue is made with the first report. */
const reportsOf = (correlationId, content) =>
  get(queuePath(REPORTS, '/messages'), { correlationId, content, bodies: false, limit: 100 }).catch((problem) => {
    if (problem.status !== 404) throw problem;
    return [];
  });

function outcome(peer, id, reports) {
  const hops = reports.map(({ properties }) => properties)
    .toSorted((one, other) => one.hop - other.hop || Boolean(other.nextHop) - Boolean(one.nextHop));
  return [
    hops.some(({ node, nextHop }) => node === peer && !nextHop)
      ? notice('good', `It reached ${peer}`)
      : notice('info', `It has not reached ${peer} yet`, h('p', 'It waits for up to an hour. Its reports stay in ',
        link(queueHref(REPORTS, 'messages', { correlationId: id }), REPORTS), ' if you close this.')),
    hops.length > 0 && table('Hop reports', [
      ['Report', ({ node, nextHop }) => (nextHop ? `Left ${node} for ${nextHop}` : `Reached ${node}`), 'main'],
      ['By that node’s clock', (hop) => time(new Date(Number(hop.time)).toISOString()), 'tight'],
    ], hops),
  ];
}
