// Messages that a restored or reinstalled node no longer knows.

import { call, get } from '../core/api.js';
import { h } from '../core/dom.js';
import { count, plural } from '../core/format.js';
import { ask } from '../ui/dialog.js';
import { pagedTable } from '../ui/paged-table.js';
import { button, empty, NONE, notice, panel, time } from '../ui/parts.js';
import { mayManage } from './wording.js';

export const gapsTab = () => ({
  title: 'Gaps',
  live: true,
  load: () => get('/gaps'),
  view: (gaps) => [
    gaps.length > 0 && notice('bad', 'A node no longer knows messages that it had taken',
      h('p', 'It was restored or reinstalled, and their sender has let go of them. Find out whether they were handled, and send again those that were not.')),
    panel('Gaps', pagedTable('Gaps', [
      ['Queue', ({ queue, destination }) => `${queue}@${destination}`, 'main'],
      ['From', ({ source }) => source],
      ['Messages', ({ first, last }) => `${count(first)} to ${count(last)}`, 'tight'],
      ['Arrived after', ({ after }) => (after ? time(after) : NONE), 'tight'],
      ['Found', ({ foundAt }) => time(foundAt), 'tight'],
    ], gaps, empty('No gaps', 'One shows here, and on the other node, if a restore or a reinstall has lost messages that had arrived.')),
    gaps.length > 0 && mayManage() && button('Dismiss all…', () => askToDismiss(gaps), 'small danger')),
  ],
});

const askToDismiss = (gaps) => ask({
  title: `Dismiss ${plural(gaps.length, 'gap')}`,
  content: h('p', 'This node forgets every gap, and keeps them in its audit trail. The other node has its own list.'),
  verb: 'Dismiss',
  danger: true,
  act: async () => `Dismissed ${plural((await call('DELETE', '/gaps')).dismissed, 'gap')}.`,
});
