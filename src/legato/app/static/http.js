const RETRIES = 5;

export class Refusal extends Error {
  /** `status` is 0 where the server did not answer. */
  constructor(message, status) {
    super(message);
    this.status = status;
  }
}

export const get = async (path) => (await request("GET", path)).json();
export const bytes = async (path) => (await request("GET", path)).arrayBuffer();
export const put = async (path, body) => (await request("PUT", path, body)).json();
export const remove = (path) => request("DELETE", path);

export async function post(path, body) {
  const response = await request("POST", path, body);
  return response.status === 204 ? null : response.json();
}

/** `task` has the form's other fields. */
export async function sendRecording(learner, audio, task, limits) {
  if (audio.size > limits.upload_bytes) throw new Refusal(`This file is larger than the limit of ${limits.upload_bytes / 1e6} MB.`, 413);
  const body = new FormData();
  body.set("audio", audio, "recording");
  for (const [name, value] of Object.entries(task)) body.set(name, value);
  return post(`/app/learners/${learner.id}/attempts`, body);
}

export async function request(method, path, body, retries = RETRIES) {
  const json = body && !(body instanceof FormData) && { body: JSON.stringify(body), headers: { "Content-Type": "application/json" } };
  const response = await fetch(path, { method, body, ...json }).catch(() => {
    throw new Refusal("Legato is not answering. Check that it is still running, and try again.", 0);
  });
  if (response.ok) return response;
  const wait = Number(response.headers.get("Retry-After"));
  if (wait && retries) {
    // At different times, so that a class that was turned away together does not come back together.
    await pause(wait * 1000 * (0.5 + Math.random()));
    return request(method, path, body, retries - 1);
  }
  const problem = await response.json().catch(() => null);
  throw new Refusal(problem?.error?.message ?? `The server answered with status ${response.status}.`, response.status);
}

export const pause = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));
