import { h } from '../core/dom.js';

const CIRCLE = 'M8 1.75a6.25 6.25 0 1 0 0 12.5 6.25 6.25 0 0 0 0-12.5';

// Each tone has a shape of its own, so that no state depends on colour.
const PATHS = {
  good: `${CIRCLE}M5.3 8.2l1.9 1.9 3.5-3.9`,
  warn: 'M8 2 1.5 13.5h13zM8 6.5v3.2M8 11.6v.1',
  bad: 'M5.4 1.75h5.2l3.65 3.65v5.2l-3.65 3.65H5.4L1.75 10.6V5.4zM8 4.8v4M8 11v.1',
  info: `${CIRCLE}M8 7.4v3.6M8 5v.1`,
  clock: `${CIRCLE}M8 4.7V8l2.2 1.4`,
  pause: 'M5.5 3.5v9M10.5 3.5v9',
  play: 'M5 3v10l8-5z',
  refresh: 'M13.2 6A5.5 5.5 0 1 0 13.5 8.8M13.5 2.5V6H10',
  overview: 'M1.5 8.5h3l2-5.5 3 10 2-4.5h3',
  queue: 'M2.5 4h11M2.5 8h11M2.5 12h11',
  topic: 'M2 8h4M6 8l3-4h5M6 8h8M6 8l3 4h5',
  subscriber: 'M4 2.5V9h9M10 6l3 3-3 3',
  journal: 'M3.5 2h9v12h-9zM6 5.5h4M6 8.5h4',
  system: 'M2 3h12v3H2zM3 6v7h10V6M6.5 9h3',
  outgoing: 'M7 3H2.5v10H7M6 8h8M11 5l3 3-3 3',
  door: 'M2 14h12M4 14V2h8v12M9.5 8v1',
  network: 'M6 1.75h4v3.5H6zM1.5 10.75h4v3.5h-4zM10.5 10.75h4v3.5h-4zM8 5.25V8M3.5 10.75V8h9v2.75',
  dead: 'M2 3.5h12v9H2zM6 6l4 4M10 6l-4 4',
  trigger: 'M9 1.5 3.5 9H8l-1 5.5L12.5 7H8z',
  user: 'M8 2.5a2.7 2.7 0 1 0 0 5.4 2.7 2.7 0 0 0 0-5.4M2.8 14c.4-2.6 2.4-3.8 5.2-3.8s4.8 1.2 5.2 3.8',
  lock: 'M3.5 7h9v7h-9zM5.5 7V4.7a2.5 2.5 0 0 1 5 0V7',
  key: 'M5 8a3 3 0 1 0 0 6 3 3 0 0 0 0-6M7.2 8.8 13.5 2.5M11 5l2 2',
  transaction: 'M2.5 5.5h11L11 3M13.5 10.5h-11L5 13',
  audit: 'M8 1.7 2.8 3.6v4.2c0 3 2.2 5.2 5.2 6.5 3-1.3 5.2-3.5 5.2-6.5V3.6z',
  search: 'M7 2.5a4.5 4.5 0 1 0 0 9 4.5 4.5 0 0 0 0-9M10.4 10.4 14 14',
  theme: `${CIRCLE}M8 2v12M8 5.5l2.7-2.7M8 9l4.8-4.8M8 12.5l6-6`,
  closed: 'M6 4l4 4-4 4',
  open: 'M4 6l4 4 4-4',
};

export const icon = (name) => h('svg.icon', { viewBox: '0 0 16 16', 'aria-hidden': true }, h('path', { d: PATHS[name] }));
