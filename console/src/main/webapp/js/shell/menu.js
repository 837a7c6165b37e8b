// The links to the console's main pages.

import { currentAddress, href } from '../core/address.js';
import { mayOnNode } from '../core/api.js';
import { byId, h, render } from '../core/dom.js';
import { icon } from '../ui/icons.js';

// The text, the address, the icon, and the right on the node that the page needs.
const OPERATE = [
  ['Overview', '', 'overview'],
  ['Queues', 'queues', 'queue'],
  ['Dead letters', 'dead-letters', 'dead'],
  ['Network', 'network', 'network'],
  ['Doors', 'doors', 'door', 'monitor'],
  ['Triggers', 'triggers', 'trigger'],
  ['Transactions', 'transactions', 'transaction', 'run-xa'],
];
const SECURE = [
  ['Users', 'users', 'user', 'manage-users'],
  ['Permissions', 'permissions', 'lock'],
  ['Keys', 'keys', 'key', 'manage-keys'],
  ['Audit', 'audit', 'audit', 'read-audit'],
];

export function drawMenu() {
  const [section = '', name] = currentAddress().segments ?? [];
  const current = section === 'queues' && name ? null : section;
  render(byId('menu'), [OPERATE, SECURE].map((group) =>
    h('ul', group.filter(([, , , right]) => !right || mayOnNode(right)).map(([text, path, shape]) =>
      h('li', { key: text }, h('a', { href: href([path]), 'aria-current': path === current && 'page' }, icon(shape), text))))));
}
