// The AMQP listener, the gateways and the mail transfer, on each server.

import { get } from '../core/api.js';
import { h } from '../core/dom.js';
import { pagedTable } from '../ui/paged-table.js';
import { badge, code, empty, figure, heading, NONE, since } from '../ui/parts.js';

const KINDS = { AMQP: 'AMQP 1.0', GATEWAY: 'Gateway', MAIL: 'Mail' };
const STATES = { WORKING: ['good', 'Working'], FAILING: ['bad', 'Failing'], STANDBY: ['info', 'Standing by'] };

export const doorsPage = () => ({
  title: 'Doors',
  live: true,
  load: () => get('/doors'),
  view: (doors) => [
    heading('Doors', { below: 'Remote clients, other brokers and mail. Counts and errors are since each server started. For mail, it counts letters.' }),
    h('div.panel', pagedTable('Doors', [
      ['Door', ({ kind, name, server }) => [h('strong', name), h('p.hint', `${KINDS[kind]} on ${server}`)], 'tight'],
      ['State', ({ state, detail }) => [badge(...STATES[state]), detail.split('; ').map((line) => h('p.hint', line))]],
      ['In', ({ received }) => figure(received), 'number'],
      ['Out', ({ sent }) => figure(sent), 'number'],
      ['Last error', ({ lastError, lastErrorAt }) => (lastError ? [h('p', lastError), h('p.hint', since(lastErrorAt, ' ago'))] : NONE), 'main'],
    ], doors, empty('No door is open', 'Set ', code('WAYBILL_AMQP_PORT'), ', ', code('WAYBILL_GATEWAYS'), ' or ', code('WAYBILL_MAIL_ADDRESS'), ', and restart the server.'),
    ({ kind, name, server }) => `${kind} ${name} ${server}`)),
  ],
});
