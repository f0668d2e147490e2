// The listening drill: hear the fluent form, and pick or type the words.

import { button, choice, field, fill, form, h, heading, submit } from "../dom.js";
import { get, post } from "../http.js";
import { go, lessonOf, own, session } from "../session.js";
import { play } from "/assets/sound.js";
import { Model, listenControls } from "../voice.js";

let way = "pick";
let playsAtOnce = false;

export async function drillPage(signal) {
  const { sentence, words } = await get(own("/drill"));
  const model = new Model(sentence.text);
  const question = h("div.question");

  function ask() {
    if (!model.canSpeak) return fill(question, h("p.quiet", "The drill needs the model voice."));
    const ways = choice("How to answer", [["pick", "Pick the words"], ["type", "Type it all"]], way, (chosen) => {
      way = chosen;
      fill(answering, way === "pick" ? picking() : typing());
    });
    const answering = h("div", way === "pick" ? picking() : typing());
    return fill(question, answering, ways);
  }

  function picking() {
    const gap = ({ choices }, place) =>
      h("select", { required: true, "aria-label": `Word ${place + 1}` }, h("option", { value: "" }, "…"), choices.map((each) => h("option", each)));
    const gaps = words.map((word, place) => word.choices.length > 0 && gap(word, place));
    const answer = () => gaps.filter(Boolean).map((each) => each.value).join(" ");
    const line = words.map((word, place) => [h("span.unit", word.opening, gaps[place] || word.text, word.closing), " "]);
    return form(() => mark(answer(), true), h("p.sentence", line), submit("Check"));
  }

  function typing() {
    const typed = h("input.dictation", { required: true, maxlength: session.limits.answer_characters, autocomplete: "off", autocapitalize: "off", spellcheck: "false" });
    return form(() => mark(typed.value, false), field("What did you hear?", typed), submit("Check"));
  }

  async function mark(answer, picked) {
    const { words: marks, added } = await post(own("/drill"), { sentence: sentence.id, answer, picked });
    const asked = marks.filter((each) => each !== null);
    const caught = asked.filter(Boolean).length;
    const isRight = caught === asked.length && !added.length;
    const extra = added.length ? `, but added “${added.join(" ")}”, which was not said` : "";
    const shown = (word, place) => {
      if (marks[place] === null) return word.text;
      return h(marks[place] ? "span.word.caught" : "span.word.full", word.text, h("span.unseen", marks[place] ? " (caught)" : " (missed)"));
    };
    const next = button("Next", again, { kind: "primary", key: "N", symbol: "next" });
    const apart = button("Word by word", () => play(model.reading("words").then(({ buffer }) => ({ buffer, element: apart }))), { symbol: "speaker" });
    fill(
      question,
      h("p.sentence", words.map((word, place) => [h("span.unit", word.opening, shown(word, place), word.closing), " "])),
      h("p.verdict", { role: "status" }, h("b", isRight ? "All caught." : `You caught ${caught} of ${asked.length}${extra}.`), caught < asked.length && " The missed words are in boxes.", !isRight && ` You ${picked ? "picked" : "typed"}: “${picked ? answer.replaceAll(" ", "”, “") : answer}”`),
      h("div.row", next, apart),
    );
    next.focus();
  }

  function again() {
    playsAtOnce = true;
    go();
  }

  if (playsAtOnce && model.canSpeak) play(model.reading());
  playsAtOnce = false;
  model.addEventListener("ready", ask);
  return [
    lessonOf(sentence.id).group === "Sounds"
      ? heading("Tell the words apart", "They differ in just one sound. Listen as often as you like.")
      : heading("Catch the small words", "In fluent speech they almost disappear. Listen as often as you like."),
    h("section.studio", listenControls(model, signal, { manners: false }), ask()),
  ];
}
