// The bar above every page: the search box, the age of what is shown, the theme and the user.

import { go, href } from '../core/address.js';
import { call, session } from '../core/api.js';
import { byId, h, render } from '../core/dom.js';
import { clock, span } from '../core/format.js';
import { live, refreshNow } from '../core/live.js';
import { doing } from '../ui/dialog.js';
import { icon } from '../ui/icons.js';
import { badge, button, notice } from '../ui/parts.js';
import { freshness } from './stage.js';
import { switchTheme, theme } from './theme.js';

const STALE_MILLIS = 10_000;

function drawTopBar() {
  if (live.suspended) return;
  const { principal } = session.me;
  const menuOpen = byId('console').classList.contains('menu-open');
  render(byId('top'),
    button('Skip to the page', () => byId('page').querySelector('h1')?.focus(), 'skip'),
    h('button.plain.menu-button', { 'aria-label': 'Menu', 'aria-expanded': menuOpen, onclick: () => showMenu(!menuOpen) }, icon('queue')),
    h('a.brand', { href: '#/' }, h('img', { src: 'icon.svg', alt: '' }), 'Waybill'),
    h('form', { role: 'search', onsubmit: search },
      icon('search'),
      h('input', {
        id: 'search', type: 'search', autocomplete: 'off', spellcheck: 'false', 'aria-keyshortcuts': '/',
        'aria-label': 'Search', placeholder: 'Queue, message id or correlation id',
      }),
      h('kbd', { 'aria-hidden': true }, '/')),
    refreshControl(),
    h('button.plain', { 'aria-label': `Use the ${theme() === 'dark' ? 'light' : 'dark'} theme`, title: 'Light or dark', onclick: changeTheme }, icon('theme')),
    h('a.button.plain.account', { href: href(['users', principal]), 'aria-label': `Account of ${principal}` }, icon('user'), h('span', principal)),
    button('Sign out', doing(signOut), 'plain'));
  drawStaleNotice();
}

export function showMenu(open) {
  byId('console').classList.toggle('menu-open', open);
  drawTopBar();
}

function refreshControl() {
  const { loadedAt, live: pageIsLive, problem } = freshness();
  const old = loadedAt ? `${span(Date.now() - loadedAt)} old` : '';
  let state = badge('good', 'Live');
  if (problem?.passing) state = badge('bad', ['Not connected', old && `, ${old}`]);
  else if (live.paused) state = badge('warn', ['Paused', old && `, ${old}`], 'pause');
  else if (!loadedAt) state = null;
  else if (!pageIsLive) state = badge('info', `As of ${clock(loadedAt)}`, 'clock');
  else if (Date.now() - loadedAt > STALE_MILLIS) state = badge('warn', old, 'clock');
  const label = live.paused ? 'Resume refreshing' : 'Pause refreshing';
  return h('div.freshness', state,
    (live.paused || !pageIsLive) && h('button.plain', { 'aria-label': 'Refresh now', title: 'Refresh now', onclick: refreshNow }, icon('refresh')),
    h('button.plain', { 'aria-label': label, title: label, onclick: togglePause }, icon(live.paused ? 'play' : 'pause')));
}

function drawStaleNotice() {
  const { loadedAt, problem } = freshness();
  render(byId('stale'), problem && loadedAt && notice('warn', `This is how things stood at ${clock(loadedAt)}`,
    h('p', problem.message, ' ', button('Try again', refreshNow, 'small'))));
}

function togglePause() {
  live.paused = !live.paused;
  drawTopBar();
  if (!live.paused && freshness().live) refreshNow();
}

function changeTheme() {
  switchTheme();
  drawTopBar();
}

function search(event) {
  event.preventDefault();
  const q = byId('search').value.trim();
  if (!q) return;
  byId('search').blur();
  go(href(['search'], { q }));
}

/** Loading the page again leaves nothing of this user's in it. */
async function signOut() {
  await call('DELETE', '/session');
  live.suspended = true;
  location.replace(location.pathname);
  await new Promise(() => {});
}

document.addEventListener('keydown', (event) => {
  if (event.key !== '/' || event.ctrlKey || event.metaKey || live.suspended) return;
  if (event.target.closest('input, textarea, select, dialog')) return;
  event.preventDefault();
  byId('search').select();
  byId('search').focus();
});
document.addEventListener('pagedrawn', drawTopBar);
setInterval(drawTopBar, 1000);
