// The tree of queues. It asks only for the branches that are open, and for a bounded part of each.

import { currentAddress, href, queueHref } from '../core/address.js';
import { getPage, Problem } from '../core/api.js';
import { byId, h, render } from '../core/dom.js';
import { compact, count, plural } from '../core/format.js';
import { onRefresh } from '../core/live.js';
import { kindIcon, ownName, worstOf } from '../queue/wording.js';
import { icon } from '../ui/icons.js';
import { unseen } from '../ui/parts.js';
import { moveInTree } from './tree-keys.js';

const SHOWN = 100;
const EVERY_MILLIS = 8000;
const TYPING_MILLIS = 200;
const KEY = 'waybill.tree';
const OWN = 'QUEUE,TOPIC,SUBSCRIBER,JOURNAL';
const BRANCHES = [
  { name: 'Public', query: { kind: OWN, public: true }, list: { public: true }, none: 'No public queues' },
  { name: 'Private', query: { kind: OWN, public: false }, list: { public: false }, none: 'No private queues' },
  { name: 'Outgoing', query: { kind: 'OUTGOING' }, list: { kind: 'OUTGOING' }, none: 'No outgoing queues' },
  { name: 'System', query: { kind: 'SYSTEM' }, list: { kind: 'SYSTEM' }, none: 'None that you may browse' },
];

const state = { closed: [], q: '', ...JSON.parse(sessionStorage.getItem(KEY)) };
const pages = new Map();
let tabStop = null;
let loadedAt = 0;
let loads = 0;
let failed = false;
let typing;

export async function loadTree() {
  const turn = ++loads;
  loadedAt = Date.now();
  sessionStorage.setItem(KEY, JSON.stringify(state));
  const open = BRANCHES.filter(({ name }) => !state.closed.includes(name));
  try {
    const found = await Promise.all(open.map(({ query }) => getPage('/status/queues', { ...query, q: state.q, limit: SHOWN })));
    if (turn !== loads) return;
    open.forEach(({ name }, index) => pages.set(name, found[index]));
    failed = false;
  } catch (problem) {
    if (!(problem instanceof Problem)) throw problem;
    failed = true;
  }
  drawTree();
}

export function drawTree() {
  const rows = BRANCHES.flatMap(rowsOf);
  const [section, name] = currentAddress().segments ?? [];
  const current = section === 'queues' ? `queue ${name}` : null;
  const stop = [tabStop, current, rows[0].key].find((key) => rows.some((row) => row.key === key));
  render(byId('tree'),
    h('input', { type: 'search', value: state.q, 'aria-label': 'Filter the tree', placeholder: 'Filter queues', spellcheck: 'false', oninput: filter }),
    failed && h('p.hint', 'Out of date: Waybill does not answer.'),
    h('div', { role: 'tree', 'aria-label': 'Queues', onkeydown: moveInTree }, rows.map(({ key, level, content, ...attributes }) =>
      h(attributes.href ? 'a' : 'div', {
        ...attributes, key, role: 'treeitem', 'aria-level': level, 'aria-selected': key === current, tabindex: key === stop ? 0 : -1,
        onfocus: () => {
          tabStop = key;
          queueMicrotask(drawTree);
        },
      }, content))));
}

function rowsOf({ name, list, none }) {
  const open = !state.closed.includes(name);
  const { items = [], total = 0 } = pages.get(name) ?? {};
  const head = {
    key: name, level: 1, 'aria-expanded': open, onclick: () => toggle(name),
    content: [icon(open ? 'open' : 'closed'), h('span.name', name), open && total > 0 && h('span.count', count(total))],
  };
  if (!open) return [head];
  const rest = total > items.length && {
    key: `${name} rest`, level: 2, class: 'more', href: href(['queues'], { ...list, q: state.q }), content: `${count(total - items.length)} more…`,
  };
  const nothing = !items.length && pages.has(name) && {
    key: `${name} none`, level: 2, class: 'quiet', content: state.q ? 'No match' : none,
  };
  return [head, ...nested(items), rest, nothing].filter(Boolean);
}

/** Puts subscribers and journals under their topic or queue. */
function nested(queues) {
  const names = new Set(queues.map(({ name }) => name));
  const hasParent = ({ name, destination, kind }) => kind !== 'SYSTEM' && name !== destination && names.has(destination);
  const children = Map.groupBy(queues.filter(hasParent), ({ destination }) => destination);
  return queues.filter((queue) => !hasParent(queue)).flatMap((queue) =>
    [queueRow(queue, 2, queue.name), ...(children.get(queue.name) ?? []).map((child) => queueRow(child, 3, ownName(child)))]);
}

function queueRow(queue, level, text) {
  const worst = worstOf(queue);
  return {
    key: `queue ${queue.name}`, level, href: queueHref(queue.name), title: worst ? `${queue.name}: ${worst.title}` : queue.name,
    content: [
      worst ? h(`span.mark.${worst.tone}`, icon(worst.tone)) : kindIcon(queue),
      h('span.name', text),
      queue.depth > 0 && h('span.count', { 'aria-hidden': true }, compact(queue.depth)),
      (queue.depth > 0 || worst) && unseen(`${plural(queue.depth, 'message')}${worst ? `, ${worst.title}` : ''}`),
    ],
  };
}

function toggle(name) {
  state.closed = state.closed.includes(name) ? state.closed.filter((each) => each !== name) : [...state.closed, name];
  drawTree();
  loadTree();
}

function filter({ target }) {
  clearTimeout(typing);
  typing = setTimeout(() => {
    state.q = target.value.trim();
    loadTree();
  }, TYPING_MILLIS);
}

onRefresh((asked) => (asked || Date.now() - loadedAt > EVERY_MILLIS) && loadTree());
