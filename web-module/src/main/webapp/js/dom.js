// Small helpers for the page. Data only ever enters it as text.

export const byId = (id) => document.getElementById(id);

/** The descendants that have a `data-slot`, by that name. */
export function slotsOf(root) {
  return Object.fromEntries([...root.querySelectorAll('[data-slot]')].map((node) => [node.dataset.slot, node]));
}

export function fromTemplate(id) {
  const root = byId(id).content.firstElementChild.cloneNode(true);
  return { root, slots: slotsOf(root) };
}

/** Leaves unchanged text alone, so that a selection survives and a live region stays quiet. */
export function setText(node, text) {
  if (node.textContent !== text) node.textContent = text;
}

/** Shows the node with this text, or hides it if there is none. */
export function showText(node, text) {
  setText(node, text ?? '');
  node.hidden = !text;
}

/** Shows a state as an icon and a word, never by colour alone. */
export function setState(node, { tone, icon = tone, label }) {
  node.dataset.tone = tone;
  node.querySelector('use').setAttribute('href', `#i-${icon}`);
  setText(node.querySelector('span'), label);
}

/**
 * Returns a function that makes `list` show the given items. Rows are updated in place, so a refresh takes away neither
 * focus nor a half-made choice. `create` returns `{root, update(item)}`.
 */
export function keyedList(list, keyOf, create) {
  const rows = new Map();
  return (items) => {
    const keys = new Set(items.map(keyOf));
    for (const [key, row] of rows) {
      if (!keys.has(key)) {
        row.root.remove();
        rows.delete(key);
      }
    }
    let next = list.firstElementChild;
    for (const item of items) {
      const key = keyOf(item);
      if (!rows.has(key)) rows.set(key, create(item));
      const row = rows.get(key);
      if (row.root === next) next = next.nextElementSibling;
      else list.insertBefore(row.root, next);
      row.update(item);
    }
  };
}

/** Tells a screen reader, once, without moving focus. */
export function announce(text) {
  const line = document.createElement('p');
  line.textContent = text;
  byId('announcer').append(line);
  setTimeout(() => line.remove(), 20_000);
}
