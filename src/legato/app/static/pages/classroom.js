// The teacher's texts and learners.

import { button, confirmed, counted, day, field, fill, form, h, heading, submit, toast } from "../dom.js";
import { Refusal, get, post, remove } from "../http.js";
import { go, session } from "../session.js";

export async function classPage() {
  if (!session.teacher) throw new Refusal("Only the teacher can see the class.", 403);
  const assignments = await get("/app/assignments");
  return [
    heading("Your class", "Set a text. Then drop in your students’ recordings, or let them record it here."),
    h("div.pair.even", texts(assignments), learners()),
  ];
}

function texts(assignments) {
  const title = h("input", { required: true, maxlength: session.limits.name_characters, placeholder: "Week 1" });
  const text = h("textarea", { rows: 4, required: true, maxlength: session.limits.text_characters });
  const add = async () => go(`#/assignment/${(await post("/app/assignments", { title: title.value, text: text.value })).id}`);
  const hint = h("p.quiet", "*Asterisks* stress a word. [Brackets] name the only words to be judged.");
  return h(
    "section.texts",
    h("h2", "Texts"),
    h("ul.lines", assignments.map((each) => h("li", h("a", { href: `#/assignment/${each.id}` }, each.title), h("small", day(each.created))))),
    form(add, field("Title", title), field("What the class will read", text), hint, submit("Set this text")),
  );
}

function learners() {
  const names = h("textarea", { rows: 3, required: true });
  const links = h("div", { role: "status" });
  async function add() {
    const lines = names.value.split("\n").filter((line) => line.trim());
    const added = await post("/app/learners", { names: lines });
    session.learners.push(...added);
    names.value = "";
    list();
    if (session.tokens) await showLinks(added, links);
  }
  async function renew(learner) {
    if (await confirmed(`Make a link for ${learner.name}?`, "Any earlier link of theirs will stop working.", "Make a link")) await showLinks([learner], links);
  }
  const line = (learner) =>
    h(
      "li",
      h("span", learner.name),
      session.tokens && button("New link", () => renew(learner), { kind: "plain", "aria-label": `New link for ${learner.name}` }),
      h("a.button.plain", { href: `/app/learners/${learner.id}/export`, "aria-label": `Export ${learner.name}` }, "Export"),
      button("Delete", () => deleteLearner(learner), { kind: "plain", "aria-label": `Delete ${learner.name}` }),
    );
  const roll = h("ul.lines");
  const list = () => fill(roll, session.learners.map(line));
  return h("section.learners", h("h2", "Learners"), list(), links, form(add, field("Add learners, one name on each line", names), submit("Add")));
}

async function showLinks(people, place) {
  const lines = [];
  for (const { id, name } of people) {
    const { token } = await post(`/app/learners/${id}/token`);
    lines.push(`${name}: ${location.origin}/#token=${token}`);
  }
  const box = h("textarea.links", { readonly: true, rows: Math.min(2 * lines.length + 1, 10) }, lines.join("\n"));
  const copy = navigator.clipboard && button("Copy", () => navigator.clipboard.writeText(box.value).then(() => toast(`${counted(lines.length, "link")} copied.`)));
  fill(place, h("div.note", field("Give each learner their own link. It is shown only now.", box), copy));
  box.select();
}

async function deleteLearner({ id, name }) {
  if (!(await confirmed(`Delete ${name} and all their data?`, "Their link stops working. This cannot be undone.", "Delete everything"))) return;
  await remove(`/app/learners/${id}`);
  go();
}
