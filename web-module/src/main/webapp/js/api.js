// Calls to the server.

const TIMEOUT_MILLIS = 20_000;

let csrfToken = '';
let onSignedOut = () => {};

/** A failed call. `status` is 0 if no answer came, and `fields` maps a field's name to its message. */
export class Problem extends Error {
  constructor(status, body = {}, retryAfterMillis = 0) {
    super(body.detail ?? 'The server cannot be reached just now.');
    this.status = status;
    this.retryAfterMillis = retryAfterMillis;
    this.fields = new Map((body.errors ?? []).map(({ pointer, detail }) => [pointer.slice(2), detail]));
  }
}

export function useSession(session, whenItEnds) {
  csrfToken = session.csrfToken;
  onSignedOut = whenItEnds;
}

/** Resolves to `{body, etag, retryAfterMillis}`, with no body for 204 and 304. Rejects with a Problem. */
export async function call(method, path, { body, headers } = {}) {
  let response;
  let json;
  try {
    response = await fetch(`api/${path}`, {
      method,
      body: body && JSON.stringify(body),
      headers: { 'Content-Type': 'application/json', 'X-Requested-With': 'fetch', 'X-CSRF-Token': csrfToken, ...headers },
      signal: AbortSignal.timeout(TIMEOUT_MILLIS),
    });
    const hasJson = response.status !== 304 && response.headers.get('Content-Type')?.includes('json');
    json = hasJson ? await response.json() : undefined;
  } catch {
    throw new Problem(0);
  }
  const retryAfterMillis = 1000 * (Number(response.headers.get('Retry-After')) || 0);
  if (response.ok || response.status === 304) {
    return { body: json, etag: response.headers.get('ETag'), retryAfterMillis };
  }
  if (response.status === 401 && path !== 'session') onSignedOut();
  throw new Problem(response.status, json, retryAfterMillis);
}
