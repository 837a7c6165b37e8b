// Reads a node's card: the JSON of `GET /node`, or the token that `waybill node card` prints.

import { mistake } from '../ui/forms.js';

const TOKEN = 'waybill-card1:';

/** Gives `{name, address, certificate, fingerprint}` and nothing else, so a pasted text cannot choose what it is trusted for. */
export const cardIn = (text) => (text.trim().startsWith(TOKEN) ? ofToken(text.replace(/\s/g, '')) : ofJson(text.trim()));

function ofJson(text) {
  let card;
  try {
    card = JSON.parse(text);
  } catch {
    throw mistake('card', `That is not a card. Paste all of it, from { to }, or the line that begins ${TOKEN}`);
  }
  const missing = ['name', 'certificate', 'fingerprint'].filter((name) => typeof card?.[name] !== 'string' || !card[name].trim());
  if (missing.length) throw mistake('card', `That card lacks its ${missing.join(', ')}.`);
  const [name, fingerprint] = [card.name.trim(), card.fingerprint.replace(/[\s:]/g, '').toLowerCase()];
  return { name, fingerprint, certificate: card.certificate, address: typeof card.address === 'string' ? card.address : '' };
}

async function ofToken(token) {
  const [, name, address, der] = /^([^\n]+)\n([^\n]*)\n(.+)$/s.exec(decoded(token.slice(TOKEN.length))) ?? [];
  if (!der) throw mistake('card', 'That card is cut short or altered. Copy the whole line again.');
  if (!isSecureContext) throw mistake('card', 'Without HTTPS, a browser cannot work out this card’s fingerprint. Paste what “waybill node card --json” prints.');
  const digest = await crypto.subtle.digest('SHA-256', Uint8Array.from(der, (byte) => byte.charCodeAt(0)));
  return {
    name,
    address,
    certificate: `-----BEGIN CERTIFICATE-----\n${btoa(der).replace(/.{1,64}/g, '$&\n')}-----END CERTIFICATE-----\n`,
    fingerprint: Array.from(new Uint8Array(digest), (byte) => byte.toString(16).padStart(2, '0')).join(''),
  };
}

function decoded(base64url) {
  try {
    return atob(base64url.replaceAll('-', '+').replaceAll('_', '/'));
  } catch {
    return '';
  }
}
