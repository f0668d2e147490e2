// Mastery over time, the check's result, recent recordings, and the learner's data.

import { button, confirmed, counted, day, figure, h, heading, link, meter, percent, tally, unmarked } from "../dom.js";
import { downloadButton } from "../download.js";
import { get, remove } from "../http.js";
import { go, own, session } from "../session.js";

const STAGES = { untried: "Not tried", started: "Just started", weak: "△ Needs work", growing: "◐ Growing", mastered: "✓ Mastered" };
const FINDINGS = {
  better: "You have improved.",
  worse: "This check went less well than the first.",
  unclear: "There is no clear change yet.",
};
const RECORDINGS_ON_SHOW = 6;
const TROUBLES = { no_speech: "no speech", off_script: "did not match" };

export const stage = (mastery) => h(`span.stage.is-${mastery.stage}`, STAGES[mastery.stage]);

export async function progressPage() {
  const progress = await get(own("/progress"));
  const mastered = progress.skills.filter((each) => each.stage === "mastered").length;
  const summary = `${counted(progress.recordings, "recording")} · ${mastered} of ${progress.skills.length} skills mastered`;
  return [
    h("div.row.spread", heading("Your progress", summary), link("Keep practising", `#/sentence/${progress.next.id}`, "primary")),
    h("div.pair", checks(progress), listening(progress.listening)),
    skills(progress.skills),
    progress.recent.length > 0 && recordings(progress.recent),
    yourData(),
  ];
}

function skills(masteries) {
  const line = (mastery) => {
    const lesson = session.lessons.find((each) => each.id === mastery.skill);
    return h("li", h("a", { href: `#/sentence/${lesson.sentences[0].id}` }, lesson.title), trend(mastery.history), h("span.figure", tally(mastery)), stage(mastery));
  };
  const tried = masteries.filter((each) => each.judged);
  const untried = masteries.length - tried.length;
  return h(
    "section",
    h("h2", "Skills"),
    h("p.quiet", tried.length ? "How often you used each, in Legato’s latest sure verdicts. The line shows how that has changed." : "Record a sentence, and your skills will appear here."),
    h("ul.skills", tried.map(line)),
    tried.length > 0 && untried > 0 && h("p.quiet.rest", `${counted(untried, "other skill")} with no sure verdict yet.`),
  );
}

function trend(history) {
  const [width, height, edge] = [160, 32, 4];
  const step = (width - 2 * edge) / Math.max(history.length - 1, 1);
  const points = history.map(([, share], place) => [width - edge - step * (history.length - 1 - place), height - edge - share * (height - 2 * edge)]);
  const [first, last] = [history[0], history.at(-1)].map(([time, share]) => `${percent(share)} on ${day(time)}`);
  const [cx, cy] = points.at(-1);
  const picture = h("svg", { viewBox: `0 0 ${width} ${height}`, "aria-hidden": "true" }, h("path", { d: `M${points.join("L")}` }), h("circle", { cx, cy, r: 3 }));
  return h("span.trend", { role: "img", title: `From ${first} to ${last}` }, h("small", day(history[0][0])), picture);
}

function checks({ checks: all, change }) {
  const finished = all.filter((check) => !check.unread.length);
  const open = all.find((check) => check.unread.length);
  const action = open ? `Go on with the check (${open.unread.length} to read)` : finished.length ? "Take the check again" : "Take the first check";
  let body = h("p.quiet", "Read a few sentences that are in no lesson. Read them again after some practice, and see the change. It takes about two minutes.");
  if (change) body = comparison(change, finished);
  else if (finished.length > 1) body = h("p.quiet", "Too few unpractised sentences had sure verdicts in both checks to compare them.");
  else if (finished.length) {
    const { created, score } = finished[0];
    body = h("p.quiet", `On ${day(created)} you used ${score.made} of the ${score.judged} forms that Legato was sure about. Practise for a week or two, and take the check again.`);
  }
  return h("section.stack", h("h2", "Is practice helping?"), body, h("div.row", link(action, "#/check")));
}

function comparison({ before, after, difference, low, high, finding, sentences }, finished) {
  const points = (share) => `${Math.round(share * 100) < 0 ? "−" : "+"}${Math.abs(Math.round(share * 100))}`;
  const line = (name, check, count) => h("li", h("span", `${name}, ${day(check.created)}`), meter(count.made / count.judged), h("b", percent(count.made / count.judged)));
  return [
    h("p.finding", FINDINGS[finding]),
    h("div.scores", h("ul", line("Before", finished[0], before), line("After", finished.at(-1), after))),
    h("p.quiet", `${points(difference)} points on ${sentences} unpractised sentences. The 95% interval is ${points(low)} to ${points(high)}.`),
  ];
}

function listening({ made, judged }) {
  const score = judged ? h("p.total", h("b", percent(made / judged)), h("small", `of ${counted(judged, "word")} caught in your latest drills`)) : h("p.quiet", "Can you catch the small words when someone else says them?");
  return h("section.stack", h("h2", "Listening"), score, h("div.row", link("Do a drill", "#/listen")));
}

function recordings(attempts) {
  const [latest, earlier] = [attempts.slice(0, RECORDINGS_ON_SHOW), attempts.slice(RECORDINGS_ON_SHOW)].map((part) => h("ul.lines", part.map(recording)));
  return h("section", h("h2", "Recent recordings"), latest, earlier.hasChildNodes() && h("details", h("summary", "Earlier ones"), earlier));
}

function recording({ id, text, created, status, total }) {
  const outcome = TROUBLES[status] ? h("small", TROUBLES[status]) : total != null && h("b", figure(total));
  return h("li", h("a.example", { href: `#/attempt/${id}` }, unmarked(text) || "Free speech"), outcome, h("small", day(created)));
}

function yourData() {
  const actions = h("div.row", downloadButton("Export everything", own("/export")), button("Delete everything", deleteData, { kind: "danger" }));
  return h("section.stack", h("h2", "Your data"), h("p.quiet", "The export is a zip file of all your recordings, results and answers."), actions);
}

async function deleteData() {
  const detail = "Every recording, result and answer is deleted, including work for the teacher, who will see that you deleted it. Your name and link stay. This cannot be undone.";
  if (!(await confirmed(`Delete all of ${session.learner.name}’s data?`, detail, "Delete everything"))) return;
  await remove(own("/data"));
  go("#/");
}
