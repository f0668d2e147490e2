// Listen, record and see the result: for a lesson's sentence, the learner's own, a teacher's text or free speech.

import { button, confirmed, day, fill, h, heading, link, marked as withMarks, unmarked } from "../dom.js";
import { showResult } from "../feedback.js";
import { Refusal, get, remove, sendRecording } from "../http.js";
import { recorder } from "../recorder.js";
import { go, lessonOf, own, session } from "../session.js";
import { Model, listenControls } from "../voice.js";

const LONG_TEXT = 140;
const MOST_SKIPPED = 20;
// Sentences that were just on show, which are not chosen again at once.
let skipped = [];

export async function sentencePage(signal, id, marked) {
  const lesson = lessonOf(id);
  if (!lesson) throw new Refusal("There is no such sentence.", 404);
  const { practised } = await get(own("/progress"));
  const sentence = lesson.sentences.find((each) => each.id === id);
  const steps = lesson.sentences.map((each, place) => {
    const attributes = { href: `#/sentence/${each.id}`, "aria-current": each === sentence && "step", title: unmarked(each.text) };
    return h(practised.includes(each.id) ? "a.said" : "a", attributes, place + 1);
  });
  const place = lesson.sentences.indexOf(sentence);
  const following = lesson.sentences[place + 1];

  async function toWeakest() {
    skipped = [...skipped, id].slice(-MOST_SKIPPED);
    const { next } = await get(own(`/progress?${new URLSearchParams(skipped.map((each) => ["skipped", each]))}`));
    go(`#/sentence/${next.id}`);
  }
  const onward = [
    following && button("Choose for me", toWeakest, { kind: "plain", key: "C", title: "A sentence from your weakest skill" }),
    button("Next", following ? () => go(`#/sentence/${following.id}`) : toWeakest, { key: "N", symbol: "next" }),
  ];
  return [
    h("div.row.spread.lesson", h("div", h("p.eyebrow", lesson.group), h("h1", lesson.title)), h("nav.steps", { "aria-label": "The lesson’s sentences, from easy to hard" }, steps)),
    h("p.explanation", lesson.explanation),
    studio(signal, { text: sentence.text, task: { sentence: id }, marked, onward, onsaid: () => steps[place].classList.add("said") }),
  ];
}

export function ownPage(signal, text, marked) {
  return [heading("Your own sentence"), studio(signal, { text, task: { text }, marked, onward: link("Another sentence", "#/") })];
}

export async function setTextPage(signal, id, marked) {
  const assignment = (await get("/app/assignments")).find((each) => each.id === Number(id));
  if (!assignment) throw new Refusal("Your teacher has removed this text.", 404);
  const title = heading(assignment.title, "Your teacher sees your latest reading of this text.");
  return [title, studio(signal, { text: assignment.text, task: { assignment: id }, marked })];
}

export function freeSpeechPage(signal) {
  const title = heading("Speak freely", "Legato writes down what you say, and then listens to how you said it. The first time takes longer, while it downloads a speech recogniser.");
  if (!session.no_free_speech) return [title, studio(signal, { task: {} })];
  return [title, h("section", h("h2", "This needs one more part of Legato"), h("p.command", session.no_free_speech), h("p", "Then reload this page."), link("Back to the lessons", "#/"))];
}

/** An earlier recording, where it can be tried again. */
export async function attemptPage(signal, id) {
  const marked = await get(`/app/attempts/${encodeURIComponent(id)}`);
  const { sentence, assignment_id: assignment, text, created, learner_id: learner } = marked.attempt;
  if (learner !== session.learner.id || !marked.feedback) throw new Refusal("There is no such attempt.", 404);
  async function discard() {
    if (!(await confirmed("Delete this recording?", "It will no longer count in your progress.", "Delete"))) return;
    await remove(`/app/attempts/${id}`);
    go("#/progress");
  }
  const page = lessonOf(sentence) ? sentencePage(signal, sentence, marked) : assignment ? setTextPage(signal, assignment, marked) : text ? ownPage(signal, text, marked) : freeSpeechPage(signal);
  return [await page, h("div.row", button(`Delete the recording of ${day(created)}`, discard, { kind: "plain" }))];
}

/** Without `text`, the words are recognised. `marked` is a result to begin with. */
function studio(signal, { text, task, marked, onward, onsaid }) {
  const prompt = () => h(text ? "p.sentence" : "p.sentence.idea", text ? withMarks(text) : "What did you do yesterday? Say a sentence or two.");
  const words = h("div.words", prompt());
  const listening = h("div");
  const mine = h("span");
  const notes = h("div", { role: "status" });
  const results = h("div.results");
  let model;

  function useModel(said) {
    model = new Model(said);
    words.classList.toggle("long", said.length > LONG_TEXT);
    fill(listening, said && listenControls(model, signal));
  }

  function show(answer) {
    const { finding, notes: lines, first_advice: advice } = answer.feedback;
    if (!text) useModel(answer.feedback.text);
    const result = showResult(answer, model);
    const spoken = h("p.unseen", finding ? "" : `The result is ready. ${advice}`);
    fill(words, finding ? prompt() : result.sentence);
    fill(notes, (finding || lines.length > 0) && h("p.note", finding && h("strong", finding, " "), lines.join(" ")), spoken);
    fill(mine, result.playButton);
    fill(results, !finding && result.sections);
    if (!finding) onsaid?.();
  }

  async function send(audio) {
    const answer = await sendRecording(session.learner, audio, task, session.limits);
    if (!signal.aborted) show(answer);
    return "Try again";
  }

  if (text) useModel(text);
  if (marked) show(marked);
  const controls = h("div.controls", h("div.row.spread", listening, mine), h("div.row.spread.onward", recorder(send, signal), h("div.row", onward)));
  return [h("section.studio", words, notes, controls), results];
}
