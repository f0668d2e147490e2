// One text: the class's recordings go in, and its table comes out.

import { button, confirmed, counted, drawn, filePicker, fill, form, h, heading, link, sentenceCase, submit, table, tally, unmarked } from "../dom.js";
import { get, post, remove, sendRecording } from "../http.js";
import { go, session } from "../session.js";

const AT_ONCE = 2;
const [LEAVE_OUT, NEW] = ["", "new"];

export async function assignmentPage(_, id) {
  const address = `/app/assignments/${encodeURIComponent(id)}`;
  const work = await get(address);
  const results = h("div.results");
  const refresh = async () => fill(results, report(await get(address), address, refresh));
  fill(results, report(work, address, refresh));

  async function discard() {
    if (!(await confirmed(`Delete “${work.assignment.title}”?`, "Every recording of it is deleted too. This cannot be undone.", "Delete"))) return;
    await remove(address);
    go("#/class");
  }
  return [
    heading(work.assignment.title),
    h("section", h("p.prompt", unmarked(work.assignment.text)), intake(work.assignment, refresh)),
    results,
    h("div.row", button("Delete this text", discard, { kind: "plain" })),
  ];
}

function intake(assignment, refresh) {
  const review = h("div.review");
  const zone = h(
    "div.drop",
    {
      ondragover: () => zone.classList.add("over"),
      ondragleave: () => zone.classList.remove("over"),
      ondrop: (event) => {
        zone.classList.remove("over");
        if (event.dataTransfer.files.length) propose([...event.dataTransfer.files]);
      },
    },
    h("p", h("b", "Drop the class’s recordings here")),
    h("p.quiet", "Each is matched to a learner by its name, such as “Ana Silva.m4a”."),
    filePicker("Choose files", propose, { multiple: true, kind: "" }),
  );

  async function propose(dropped) {
    const files = dropped.filter((file) => !file.name.startsWith("."));
    const matches = await post("/app/matches", { files: files.map((file) => file.name) });
    const rows = files.map((file, place) => ({ file, ...matches[place], who: chooser(file, matches[place]), state: h("span.state") }));
    const lines = rows.map(({ file, who, state }) => h("li", h("span", file.name), who, state));
    const status = h("span.quiet", { role: "status" });
    const list = h("ul.lines", { onchange: () => showShared(rows) }, lines);
    showShared(rows);
    fill(review, h("h3", "Check who is who"), form(() => assessAll(rows, status), list, h("div.row", submit("Assess them"), status)));
  }

  async function assessAll(rows, status) {
    const waiting = rows.filter((row) => !row.who.disabled && row.who.value !== LEAVE_OUT);
    await addLearners(waiting);
    async function assess(row) {
      fill(row.state, "Listening…");
      try {
        await sendRecording(row.learner, row.file, { assignment: assignment.id }, session.limits);
        row.who.disabled = true;
        fill(row.state, "✓ Done");
      } catch (error) {
        fill(row.state, h("span.trouble", sentenceCase(error.message)));
      }
      fill(status, `${rows.filter((each) => each.who.disabled).length} of ${counted(rows.length, "recording")} assessed`);
    }
    // One learner's files go in turn, so that the last of them is the latest.
    const learners = [...new Set(waiting.map((row) => row.learner))];
    async function work() {
      while (learners.length) {
        const learner = learners.shift();
        for (const row of waiting.filter((each) => each.learner === learner)) await assess(row);
      }
    }
    await Promise.all(Array.from({ length: AT_ONCE }, work));
    await refresh();
    if (rows.every((row) => row.who.disabled)) fill(review, status);
  }

  return [zone, review];
}

function chooser(file, { learner, suggestion }) {
  // "Ana Costa.m4a" fits a learner called Ana, who may be someone else.
  const mayBeNew = suggestion && (!learner || suggestion.split(" ").length > learner.name.split(" ").length);
  const options = [[LEAVE_OUT, "Leave out"], ...(mayBeNew ? [[NEW, `New learner: ${suggestion}`]] : []), ...session.learners.map(({ id, name }) => [id, name])];
  const select = h("select", { "aria-label": `Who speaks in ${file.name}` }, options.map(([value, label]) => h("option", { value }, label)));
  select.value = learner?.id ?? (suggestion ? NEW : LEAVE_OUT);
  return select;
}

/** The table shows one reading for each learner, so two students who were taken for one would lose a row. */
function showShared(rows) {
  const chosen = ({ who }) => who.selectedOptions[0].text.toLowerCase();
  for (const row of rows.filter(({ who }) => !who.disabled)) {
    const files = row.who.value === LEAVE_OUT ? 0 : rows.filter((other) => chosen(other) === chosen(row)).length;
    fill(row.state, files > 1 && h("span.trouble", `${files} files for this learner: the table will show the last.`));
  }
}

/** Gives each row its learner. Two files may name the same new one. */
async function addLearners(rows) {
  for (const row of rows) {
    const isNew = row.who.value === NEW;
    const named = () => session.learners.find(({ id, name }) => (isNew ? name.toLowerCase() === row.suggestion.toLowerCase() : id === Number(row.who.value)));
    if (isNew && !named()) session.learners.push(...(await post("/app/learners", { names: [row.suggestion] })));
    row.learner = named();
  }
}

function report({ lines, misses, misses_html: missed, missing }, address, refresh) {
  if (!lines.length) return null;
  async function discard({ name, attempt }) {
    if (!(await confirmed(`Delete this recording by ${name}?`, "If they made an earlier one, it takes its place.", "Delete"))) return;
    await remove(`/app/attempts/${attempt}`);
    await refresh();
  }
  const row = (line) => [
    [h("a", { href: `/app/attempts/${line.attempt}/page`, target: "_blank" }, line.name), line.trouble && h("small.trouble", line.trouble)],
    line.total ? [h("b", line.total.value.toFixed(1)), " ", h("small", `${line.total.low.toFixed(1)}–${line.total.high.toFixed(1)}`)] : "–",
    tally(line.reduced),
    tally(line.linked),
    line.pace?.toFixed(1) ?? "–",
    [
      h("a.button.plain", { href: `/app/attempts/${line.attempt}/page`, download: `${line.name}.html`, "aria-label": `Save the page for ${line.name}` }, "Save page"),
      button("Delete", () => discard(line), { kind: "plain", "aria-label": `Delete the recording by ${line.name}` }),
    ],
  ];
  const full = h("a.button", { href: `${address}/page`, target: "_blank" }, "Full report");
  return [
    h(
      "section.stack",
      h("h2", "Readings"),
      h("p.quiet", "A name opens the page to give that student. The total is out of 10: do not rank students whose ranges overlap much."),
      table("The class’s readings", ["Learner", "Total", "Weak forms", "Links", "Syllables a second", h("span.unseen", "Actions")], lines.map(row)),
      missing.length > 0 && h("p.quiet.rest", `Nothing yet from ${missing.join(", ")}.`),
      h("div.row", link("Table as CSV", `${address}/class.csv`), link("Every page, as a zip", `${address}/export`), full),
    ),
    h(
      "section.stack",
      h("h2", "Missed most"),
      misses.length ? [drawn(missed), h("div.row", link("Missed forms as CSV", `${address}/missed.csv`))] : h("p.quiet", "No expected form was surely missed."),
    ),
  ];
}
