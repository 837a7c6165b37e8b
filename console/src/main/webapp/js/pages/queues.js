// The list of queues, filtered and paged by the server.

import { getPage } from '../core/api.js';
import { h } from '../core/dom.js';
import { count } from '../core/format.js';
import { queueTable } from '../queue/table.js';
import { checkbox, choice, field, filters } from '../ui/forms.js';
import { empty, heading, link, linkButton, pager } from '../ui/parts.js';

const PAGE = 50;
const KINDS = [['', 'Any'], ['QUEUE', 'Queues'], ['TOPIC', 'Topics'], ['SUBSCRIBER', 'Subscribers'], ['JOURNAL', 'Journals'], ['OUTGOING', 'Outgoing'], ['SYSTEM', 'System']];
const ORDERS = [['', 'Name'], ['attention', 'Worst first'], ['depth', 'Most messages'], ['age', 'Oldest message']];

export function queuesPage({ q, kind, public: isPublic, attention, sort, cursor }) {
  return {
    title: 'Queues',
    live: true,
    load: () => getPage('/status/queues', { q, kind, public: isPublic, attention, sort, cursor, limit: PAGE }),
    view: ({ items, next, total }) => [
      heading('Queues', { buttons: linkButton('Create a queue', '#/new-queue', 'primary') }),
      filters([
        field('Name or label', 'q', { value: q, type: 'search', wide: true }),
        choice('Kind', 'kind', KINDS, { value: kind }),
        choice('Visibility', 'public', [['', 'Any'], ['true', 'Public'], ['false', 'Private']], { value: isPublic }),
        choice('Order', 'sort', ORDERS, { value: sort }),
        checkbox('Needs attention', 'attention', { value: 'true', checked: Boolean(attention) }),
      ], 'Filter'),
      h('div.panel', items.length
        ? [queueTable('Queues', items), pager(`${count(items.length)} of ${count(total)}`, next)]
        : empty('No queue to show', 'None of those that you may browse matches. ', link('#/queues', 'Clear the filter'))),
    ],
  };
}
