const PATIENCE_MS = 8000;

/**
 * The hub's answer. A failure throws an Error whose message is a sentence to show, with the
 * hub's `status` and `code`; both are missing if the hub did not answer. Tries of one change
 * share a `key`.
 */
export async function api(method, path, body, patienceMs = PATIENCE_MS, key = undefined) {
  const giveUp = new AbortController();
  const timer = setTimeout(() => giveUp.abort(), patienceMs);
  let response;
  let answer;
  try {
    response = await fetch(path, {
      method,
      signal: giveUp.signal,
      headers: { "Content-Type": "application/json", ...(key && { "Idempotency-Key": key }) },
      body: body && JSON.stringify(body),
    });
    answer = await response.json();
  } catch {
    throw new Error("The hub did not answer; check the Wi-Fi, and that the hub is on.");
  } finally {
    clearTimeout(timer);
  }
  if (response.ok) return answer;
  throw Object.assign(new Error(answer.error), { status: response.status, code: answer.code });
}
