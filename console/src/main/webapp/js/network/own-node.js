// This node's card, and its role.

import { call, get } from '../core/api.js';
import { h } from '../core/dom.js';
import { count } from '../core/format.js';
import { ask } from '../ui/dialog.js';
import { checkbox, field } from '../ui/forms.js';
import { button, facts, padded, panel, quiet, save } from '../ui/parts.js';
import { fingerprintText, mayLook, mayManage } from './wording.js';

export const ownNodeTab = () => ({
  title: 'This node',
  load: () => mayLook() && get('/node/role'),
  view: (role, card) => h('div.columns', cardPanel(card), role && rolePanel(role)),
});

function cardPanel(card) {
  const text = JSON.stringify(card, null, 2);
  return panel('Card', padded(
    facts(['Name', card.name], ['Address', card.address || quiet('None, so it calls its peers')], ['Fingerprint', fingerprintText(card)]),
    h('p.quiet', 'Another node needs this to join this one. It holds no secret.'),
    h('pre.card', { tabindex: 0 }, text)),
  button('Download', () => save(`${card.name}.card`, `${text}\n`), 'small'));
}

const rolePanel = (role) => panel('Role', padded(facts(
  ['Site', role.site || quiet('None')],
  ['Routing', role.routes ? 'It stores and forwards for others' : 'It carries only its own messages'],
  ['Most hops', count(role.maxHops)],
  ['Costs to sites', Object.entries(role.siteCosts).map(([site, cost]) => `${site}: ${count(cost)}`).sort().join(', ')])),
mayManage() && button('Edit…', () => askToEdit(role), 'small'));

const askToEdit = (role) => ask({
  title: 'Edit this node',
  content: [
    field('Name', 'name', { value: role.name, required: true, hint: 'It can change only while there is no peer' }),
    field('Address', 'address', { value: role.address, hint: 'For its card, such as https://central.example.com:8080' }),
    field('Site', 'site', { value: role.site, hint: 'A link within a site costs nothing' }),
    field('Most hops', 'maxHops', { value: role.maxHops, type: 'number', min: 1, required: true }),
    checkbox('Route for other nodes', 'routes', { checked: role.routes }),
  ],
  verb: 'Save',
  async act(values) {
    const typed = { name: values.name.trim(), address: values.address.trim(), site: values.site.trim(), maxHops: Number(values.maxHops), routes: 'routes' in values };
    // Only what differs, so that saving undoes nobody else's change.
    await call('PUT', '/node/role', Object.fromEntries(Object.entries(typed).filter(([name, value]) => value !== role[name])));
    return 'Saved this node.';
  },
});
