// A topic's subscribers.

import { queueHref } from '../core/address.js';
import { call, get, getPage, Problem, queuePath } from '../core/api.js';
import { h } from '../core/dom.js';
import { count, plural } from '../core/format.js';
import { ask } from '../ui/dialog.js';
import { field, mistake } from '../ui/forms.js';
import { actions, button, code, empty, figure, link, NONE, pager, panel, problemNotice, quiet, since, table } from '../ui/parts.js';
import { findingBadge, ownName } from './wording.js';

const PAGE = 50;

export function subscribersTab({ cursor }) {
  let rules;
  return {
    title: 'Subscribers',
    live: true,
    async load({ name }, asked) {
      const page = await getPage('/status/queues', { kind: 'SUBSCRIBER', q: `${name};subscriber;`, limit: PAGE, cursor });
      // The rules need configure, and the figures only browse. A refusal is audited, so it is not asked for at each refresh.
      if (asked || !(rules instanceof Problem)) rules = await get(queuePath(name, '/subscribers')).catch(refusal);
      return { next: page.next, queues: page.items.filter(({ destination }) => destination === name) };
    },
    view({ queues, next }, { name: topic }) {
      const known = Array.isArray(rules) ? rules : [];
      const rows = queues.map((queue) => ({ queue, subscriber: known.find((each) => each.queue === queue.name) }));
      return [
        rules instanceof Problem && problemNotice(rules, 'The rules and owners are not shown'),
        panel('Subscribers', [
          rows.length ? subscriberTable(topic, rows) : empty('No subscribers', 'A message that is sent to this topic now is kept for nobody.'),
          (next || cursor) && pager(`${count(rows.length)} on this page`, next),
        ], button('Add a subscriber…', () => askForRule(topic, null, known), 'small')),
      ];
    },
  };
}

function refusal(problem) {
  if (problem.status !== 403) throw problem;
  return problem;
}

const subscriberTable = (topic, rows) => table('The topic’s subscribers', [
  ['Name', ({ queue }) => link(queueHref(queue.name), ownName(queue)), 'main'],
  ['Rule', ({ subscriber }) => subscriber && (subscriber.rule ? code(subscriber.rule) : quiet('Every message'))],
  ['Target', ({ subscriber }) => subscriber && (subscriber.target ? [subscriber.target, subscriber.lastError && h('p', quiet(subscriber.lastError))] : NONE)],
  ['Owner', ({ subscriber }) => subscriber?.owner, 'minor'],
  ['Attention', ({ queue }) => (queue.findings.length ? findingBadge(queue.findings[0]) : NONE), 'tight'],
  ['Messages', ({ queue }) => figure(queue.depth), 'number'],
  ['Oldest', ({ queue }) => (queue.oldestAt ? since(queue.oldestAt) : NONE), 'number minor'],
  ['Consumers', ({ queue }) => figure(queue.consumers), 'number minor'],
  ['Actions', ({ subscriber }) => subscriber && actions(
    button('Edit…', () => askForRule(topic, subscriber, []), 'small', subscriber.name),
    button('Remove…', () => askToRemove(topic, subscriber), 'small danger', subscriber.name)), 'buttons'],
], rows, ({ queue }) => queue.name);

const pathOf = (topic, name) => `/queues/-/subscribers/-?${new URLSearchParams({ name: topic, subscriber: name })}`;

function askForRule(topic, subscriber, others) {
  ask({
    title: subscriber ? `Edit ${subscriber.name}` : `Add a subscriber to ${topic}`,
    content: [
      !subscriber && field('Name', 'name', { required: true }),
      field('Rule', 'rule', { value: subscriber?.rule, hint: 'A JMS selector, tried at each send. Empty takes every message.' }),
      field('Owner', 'owner', { value: subscriber?.owner, hint: 'Who reads it, such as app:billing. Empty is you.' }),
      field('Target', 'target', { value: subscriber?.target, hint: 'A queue that gets its messages, such as orders@central. Empty is none.' }),
    ],
    verb: subscriber ? 'Save' : 'Add',
    async act(values) {
      const name = subscriber?.name ?? values.name.trim();
      if (others.some((other) => other.name === name)) throw mistake('name', `There is a subscriber ${name} already.`);
      // Setting a target needs more rights than editing the rest.
      const target = values.target.trim() === (subscriber?.target ?? '') ? undefined : values.target.trim();
      await call('PUT', pathOf(topic, name), { rule: values.rule.trim() || undefined, owner: values.owner.trim() || undefined, target });
      return `Saved the subscriber ${name}.`;
    },
  });
}

function askToRemove(topic, { name, depth }) {
  ask({
    title: `Remove ${name} from ${topic}`,
    content: [h('p.count', 'This deletes the subscriber and its ', h('strong', plural(depth, 'message')), '.'), h('p', 'It cannot be undone.')],
    verb: 'Remove',
    danger: true,
    typed: name,
    async act() {
      await call('DELETE', pathOf(topic, name));
      return `Removed the subscriber ${name}.`;
    },
  });
}
