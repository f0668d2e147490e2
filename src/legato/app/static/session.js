// What the server said when the page opened, and who is practising.

import { get } from "./http.js";

const DRAFT = "draft ";

export const session = {};

export async function loadSession() {
  Object.assign(session, await get(`/app/session?${new URLSearchParams({ learner: sessionStorage.learner ?? localStorage.learner ?? "" })}`));
  // Each tab keeps its own learner, so that nothing which is done in another tab can change whose work this is.
  const id = sessionStorage.learner ?? (session.teacher ? localStorage.learner : session.learners[0].id);
  session.learner = session.learners.find((learner) => String(learner.id) === String(id));
  if (session.learner) sessionStorage.learner = session.learner.id;
}

export function chooseLearner(learner) {
  forgetLearner();
  localStorage.learner = sessionStorage.learner = learner.id;
  session.learner = learner;
}

export const forgetDrafts = () => Object.keys(sessionStorage).filter((key) => key.startsWith(DRAFT)).forEach((key) => sessionStorage.removeItem(key));

export function forgetLearner() {
  forgetDrafts();
  sessionStorage.removeItem("learner");
}

/** What is typed in `control` is still there after leaving the page and coming back. */
export function keepDraft(name, control) {
  control.value = sessionStorage[DRAFT + name] ?? "";
  control.addEventListener("input", () => (sessionStorage[DRAFT + name] = control.value));
  return control;
}

export const own = (path) => `/app/learners/${session.learner.id}${path}`;
export const lessonOf = (id) => session.lessons.find((lesson) => lesson.sentences.some((sentence) => sentence.id === id));

/** Show a page, afresh if it is the one on show. */
export function go(hash = location.hash) {
  if (hash === location.hash) dispatchEvent(new Event("hashchange"));
  else location.hash = hash;
}
