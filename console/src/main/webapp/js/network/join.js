// Joins a node by its card, and edits what is set for a peer.

import { call, get, named } from '../core/api.js';
import { h } from '../core/dom.js';
import { parseList } from '../core/quantities.js';
import { done, openDialog } from '../ui/dialog.js';
import { checkbox, field, form, submit, textArea } from '../ui/forms.js';
import { button, code, facts, notice } from '../ui/parts.js';
import { cardIn } from './card.js';
import { fingerprintText } from './wording.js';

const NEW_PEER = { link: true, cost: 0, senders: [], tlsCertificate: '' };

export const peerPath = (name, rest) => named('peers', name, rest);

export function askToJoin() {
  const dialog = openDialog('Join a node');
  const review = async ({ card: text }) => {
    const card = await cardIn(text);
    const old = (await get('/peers')).find(({ name }) => name === card.name.toLowerCase());
    const peer = { ...NEW_PEER, ...old, ...card, address: card.address || old?.address };
    dialog.show(peerForm(dialog, peer, trustNotice(card, old), 'Join', `Joined ${card.name}. Messages travel once it has joined this node too.`));
  };
  dialog.show(form(review,
    textArea('Its card', 'card', { rows: 8, required: true, hint: ['From its console, under Network and This node, or from ', code('waybill node card'), '.'] }),
    [button('Cancel', dialog.close), submit('Show its fingerprint')]));
}

export function askToEdit(peer) {
  const dialog = openDialog(`Edit the peer ${peer.name}`);
  dialog.show(peerForm(dialog, peer, null, 'Save', `Saved ${peer.name}.`));
}

const trustNotice = (card, old) => (old && old.fingerprint !== card.fingerprint
  ? notice('warn', `This replaces the key of the peer ${old.name}`, h('p', 'Go on only if its administrator reads you this new fingerprint.'))
  : notice('info', 'Compare the fingerprint with its administrator', h('p', 'Whoever holds this card’s key can send here in that node’s name.')));

function peerForm(dialog, peer, advice, verb, report) {
  const { name, certificate, fingerprint } = peer;
  const save = async (values) => {
    // The server refuses a fingerprint that is not the certificate's, so what was shown is what is trusted.
    await call('PUT', peerPath(name), {
      certificate,
      fingerprint,
      address: values.address.trim(),
      link: 'link' in values,
      cost: Number(values.cost),
      senders: parseList(values.senders),
      tlsCertificate: values.tlsCertificate.trim(),
    });
    dialog.close();
    await done(report);
  };
  return form(save, [
    facts(['Name', name], ['Fingerprint', fingerprintText(peer)]),
    advice,
    field('Address', 'address', { value: peer.address, hint: 'This node will call it there, or write to a mailto: address. Leave it empty if it calls this node' }),
    checkbox('Direct link', 'link', { checked: peer.link, hint: 'Otherwise the two meet only through routing nodes' }),
    h('details', h('summary', 'Cost, senders and TLS'), h('div.stack',
      field('Cost', 'cost', { type: 'number', min: 1, value: peer.cost || '', placeholder: 'By site' }),
      field('Senders', 'senders', { value: peer.senders.join(', '), placeholder: 'All its own', hint: 'Whom it may speak for, by their names there' }),
      textArea('TLS certificate', 'tlsCertificate', { rows: 3, value: peer.tlsCertificate, hint: 'In PEM, if no public authority vouches for its HTTPS server' }))),
  ], [button('Cancel', dialog.close), submit(verb)], { key: 'peer' });
}
