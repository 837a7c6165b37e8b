// Calls the REST API. Every failure is a Problem.

const BASE = new URL('api', document.baseURI).pathname;
const PATIENCE_MILLIS = 30_000;

/** Who is signed in, as `GET /me` tells it. */
export const session = { me: null, onLapse: () => {} };

export const mayOnNode = (right) => session.me.nodeRights.includes(right);

/** An RFC 9457 problem. The status is 0 if no answer came. */
export class Problem extends Error {
  constructor({ status = 0, detail, requestId, errors }) {
    super(detail);
    Object.assign(this, { status, requestId, field: errors?.[0]?.pointer?.replace(/^#?\//, '') });
  }

  /** Whether asking again, with no change, may succeed. */
  get passing() {
    return this.status === 0 || this.status === 401 || this.status === 429 || this.status >= 500;
  }
}

let clockOffset = 0;

/** The server's time, so that ages are right on a computer whose clock is wrong. */
export const serverNow = () => Date.now() + clockOffset;

/** A query string of the parameters that have a value. */
export function queryOf(parameters = {}) {
  const given = Object.entries(parameters).filter(([, value]) => (value ?? '') !== '');
  return new URLSearchParams(given).toString();
}

/** The path of a named thing. Servers refuse or rewrite some characters in a path, so such a name goes in the query. */
export function named(collection, name, rest = '', parameter = 'name') {
  return /^\w[\w.:-]*$/.test(name) && !name.includes('..')
    ? `/${collection}/${name}${rest}`
    : `/${collection}/-${rest}?${parameter}=${encodeURIComponent(name)}`;
}

export const queuePath = (name, rest) => named('queues', name, rest);

export const messagePath = (queue, position, rest = '') => queuePath(queue, `/messages/${encodeURIComponent(position)}${rest}`);

export function urlOf(path, parameters) {
  const query = queryOf(parameters);
  return BASE + path + (query && (path.includes('?') ? '&' : '?') + query);
}

/** Gives the response. `json` is a value to send, and `body` is sent as it is. */
export async function request(method, path, options = {}) {
  const { query, json, body, headers } = options;
  const response = await fetch(urlOf(path, query), {
    method,
    headers: {
      'X-Requested-With': 'waybill-console',
      ...(session.me?.csrfToken && { 'X-CSRF-Token': session.me.csrfToken }),
      ...(json !== undefined && { 'Content-Type': 'application/json' }),
      ...headers,
    },
    body: json === undefined ? body : JSON.stringify(json),
    signal: method === 'GET' ? AbortSignal.timeout(PATIENCE_MILLIS) : null,
  }).catch(() => noAnswer(method));
  // The header has whole seconds, so a small difference says nothing.
  const offset = Date.parse(response.headers.get('Date')) - Date.now();
  if (!Number.isNaN(offset)) clockOffset = Math.abs(offset) > 3000 ? offset : 0;
  if (response.ok) return response;
  const problem = await response.json().catch(() => ({}));
  if (response.status === 401 && session.me) session.onLapse();
  if (problem.code === 'CSRF_TOKEN' && await renewedToken()) return request(method, path, options);
  throw new Problem({ detail: `The server answered with status ${response.status}.`, ...problem, status: response.status });
}

function noAnswer(method) {
  const doubt = method === 'GET' ? '' : ' The request may or may not have been carried out.';
  throw new Problem({ detail: `Waybill does not answer.${doubt}` });
}

/** Another tab has signed in anew. If that was as somebody else, nothing may be done in their name from this page. */
async function renewedToken() {
  const me = await get('/me');
  const renewed = me.principal === session.me.principal && me.csrfToken !== session.me.csrfToken;
  if (renewed) session.me = me;
  else session.onLapse();
  return renewed;
}

const jsonOf = (response, method = 'GET') => response.json().catch(() => noAnswer(method));

export async function call(method, path, json, headers) {
  const response = await request(method, path, { json, headers });
  return response.status === 204 ? null : jsonOf(response, method);
}

export const get = async (path, query) => jsonOf(await request('GET', path, { query }));

/** A value, and the header with which a change to it fails if somebody else has changed it since. */
export async function getForEditing(path) {
  const response = await request('GET', path);
  const tag = response.headers.get('ETag');
  return { value: await jsonOf(response), unchanged: tag ? { 'If-Match': tag } : {} };
}

/** One page of a list. `next` is the value of the parameter `cursorName` that gives the following one. */
export async function getPage(path, query, cursorName = 'cursor') {
  const response = await request('GET', path, { query });
  const link = /<([^>]*)>;\s*rel="next"/.exec(response.headers.get('Link') ?? '');
  return {
    items: await jsonOf(response),
    next: link && new URL(link[1], location.href).searchParams.get(cursorName),
    total: Number(response.headers.get('Waybill-Total')),
    examined: Number(response.headers.get('Waybill-Examined')),
  };
}

/** A search may give empty pages. This follows a few of them, and leaves the rest to the operator. */
export async function search(path, query, cursorName = 'cursor') {
  let page = await getPage(path, query, cursorName);
  for (let more = 4; more > 0 && page.next && !page.items.length; more--) {
    const { examined } = page;
    page = await getPage(path, { ...query, [cursorName]: page.next }, cursorName);
    page.examined += examined;
  }
  return page;
}
