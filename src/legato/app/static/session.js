// What the server said when the page opened, and who is practising.

import { get } from "./http.js";

export const session = {};

export async function loadSession() {
  Object.assign(session, await get(`/app/session?${new URLSearchParams({ learner: localStorage.learner ?? "" })}`));
  const remembered = session.learners.find((learner) => String(learner.id) === localStorage.learner);
  session.learner = session.teacher ? remembered : session.learners[0];
}

export function chooseLearner(learner) {
  localStorage.learner = learner.id;
  session.learner = learner;
}

export const own = (path) => `/app/learners/${session.learner.id}${path}`;
export const lessonOf = (id) => session.lessons.find((lesson) => lesson.sentences.some((sentence) => sentence.id === id));

/** Show a page, afresh if it is the one on show. */
export function go(hash = location.hash) {
  if (hash === location.hash) dispatchEvent(new Event("hashchange"));
  else location.hash = hash;
}
