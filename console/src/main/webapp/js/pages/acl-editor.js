// Edits the ACL of a queue, a pattern or the node.

import { call, get, getForEditing, named } from '../core/api.js';
import { h } from '../core/dom.js';
import { refreshNow } from '../core/live.js';
import { done } from '../ui/dialog.js';
import { choice, field, form, mistake, submit } from '../ui/forms.js';
import { button, empty, notice, padded, panel, quiet, table } from '../ui/parts.js';

const ON_A_QUEUE = ['send', 'receive', 'browse', 'read-content', 'replay', 'purge', 'configure', 'manage-acl'];
const ON_THE_NODE = ['monitor', 'backup', 'manage-users', 'manage-keys', 'manage-network', 'read-audit', 'run-xa', 'vouch', 'manage-acl'];

/** Gives `{load, view}`, which both take the target. A refresh leaves unsaved changes alone. */
export function aclEditor(redraw) {
  let entries = [];
  let unchanged;
  let edited = false;
  let version = 0;
  let verdict = null;

  function edit(changed) {
    entries = changed;
    edited = true;
    redraw();
  }

  const withRight = (entry, right, effect) => ({
    principal: entry.principal,
    ...Object.fromEntries(['allow', 'deny'].map((list) => [list, [...entry[list].filter((each) => each !== right), ...(effect === list ? [right] : [])]])),
  });

  function cell(entry, right) {
    const effect = ['deny', 'allow'].find((list) => entry[list].includes(right)) ?? '';
    const onchange = ({ target }) => edit(entries.map((each) => (each === entry ? withRight(entry, right, target.value) : each)));
    return h('select', { key: version, class: effect, 'aria-label': `${right} for ${entry.principal}`, onchange },
      [['', '–'], ['allow', 'Allow'], ['deny', 'Deny']].map(([value, text]) => h('option', { value, selected: value === effect }, text)));
  }

  function add(values, element) {
    const principal = values.principal.trim();
    if (!principal || entries.some((entry) => entry.principal === principal)) throw mistake('principal', 'Give a principal that is not in the list.');
    element.reset();
    edit([...entries, { principal, allow: [], deny: [] }]);
    document.querySelector('.matrix tbody tr:last-child select').focus();
  }

  async function save(target) {
    await call('PUT', named('acls', target), entries.filter(({ allow, deny }) => allow.length + deny.length > 0), unchanged);
    edited = false;
    await done(`Saved the permissions of ${target}.`);
  }

  function discard() {
    edited = false;
    refreshNow();
  }

  async function explain(target, { who, right }) {
    verdict = await get(named('acls', target, '/explain'), { principal: who.trim(), right });
    redraw();
  }

  return {
    async load(target) {
      if (edited) return;
      ({ value: entries, unchanged } = await getForEditing(named('acls', target)));
      version++;
    },
    view(target) {
      const rights = target === '@node' ? ON_THE_NODE : ON_A_QUEUE;
      return [
        panel(['Entries ', quiet(edited ? 'Not saved yet' : 'A deny wins over any allow')], [
          entries.length === 0
            ? empty('No entries of its own', 'Its owner and admin have every right. Patterns such as * may give more.')
            : h('div.matrix', table('Rights by principal', [
              ['Principal', ({ principal }) => principal, 'main'],
              ...rights.map((right) => [right, (entry) => cell(entry, right), 'tight']),
              ['Actions', (entry) => button('Remove', () => edit(entries.filter((each) => each !== entry)), 'small', entry.principal), 'buttons'],
            ], entries, ({ principal }) => principal)),
          padded(
            form(add, field('Add a principal', 'principal', { required: true, placeholder: 'alice, group:ops or app:billing', wide: true }), submit('Add', ''), { class: 'filters' }),
            form(() => save(target), null, [submit('Save the permissions'), edited && button('Undo my changes', discard)])),
        ]),
        panel('Check a right', padded(
          form((values) => explain(target, values), [
            field('Principal', 'who', { required: true, wide: true }),
            choice('Right', 'right', rights.map((right) => [right, right])),
          ], submit('Check', ''), { class: 'filters' }),
          h('div', { role: 'status' }, verdict && notice(verdict.allowed ? 'good' : 'bad', verdict.allowed ? 'Allowed' : 'Refused', h('p', verdict.reason))))),
      ];
    },
  };
}
