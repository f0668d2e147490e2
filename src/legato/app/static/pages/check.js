// The check: sentences from no lesson, read once each, with no model and no feedback.

import { fill, h, heading, marked, meter } from "../dom.js";
import { post, sendRecording } from "../http.js";
import { recorder } from "../recorder.js";
import { go, own, session } from "../session.js";

export async function checkPage(signal) {
  const { id, texts, unread } = await post(own("/checks"));
  const words = h("div.words", { "aria-live": "polite" });

  function ask() {
    const done = texts.length - unread.length;
    fill(words, h("div.row.count", h("span.eyebrow", `Sentence ${done + 1} of ${texts.length}`), meter(done / texts.length)), h("p.sentence", marked(unread[0])));
  }

  async function send(audio) {
    await sendRecording(session.learner, audio, { check: id, text: unread[0] }, session.limits);
    unread.shift();
    if (unread.length) ask();
    else if (!signal.aborted) go("#/progress");
  }

  ask();
  return [
    heading("A check", "Read each sentence as you would say it to a friend. There is no model and no feedback here, so that these sentences stay unpractised. You can leave and come back."),
    h("section.studio", words, h("div.controls", recorder(send, signal))),
  ];
}
