// What the teacher has set, and what the learner has handed in.

import { day, figure, h, unmarked } from "./dom.js";
import { get } from "./http.js";
import { own } from "./session.js";

export async function homeworkCards() {
  const homework = await get(own("/homework"));
  return homework.length > 0 && [h("h2.group", "From your teacher"), h("ul.cards.homework", homework.map(card))];
}

function card({ assignment: { id, title, text, due }, work, next_sentence: sentence }) {
  const deadline = due && !work?.done && h("small", `Due on ${day(`${due}T12:00`)}`);
  const trouble = work?.trouble && h("small.trouble", `Your last recording: ${work.trouble}. ${work.done ? "The earlier one counts." : "Please read it again."}`);
  const href = sentence ? `#/sentence/${sentence}` : `#/text/${id}`;
  return h("li", h("a.card", { href }, h("b", title), h("span.example", unmarked(text) || "Say each sentence of this lesson."), h("span.row.spread", state(work), deadline), trouble));
}

function state(work) {
  if (work?.done) return h("span.stage.is-mastered", `✓ Handed in on ${day(work.made)}${work.total == null ? "" : ` · ${figure(work.total)}`}`);
  return h("span.stage", work?.said ? `${work.said} of ${work.sentences} sentences` : "Not handed in");
}
