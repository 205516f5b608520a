// The report's totals, chart and table. Only a page of rows exists at a time,
// and a diff is built when it is opened.

const PAGE_SIZE = 200;
const NUMERIC_KEYS = ["before", "after", "growth", "ratio", "loss"];

const byId = (id) => document.getElementById(id);
const results = JSON.parse(byId("results").textContent);
const totals = results.totals;
const view = {
  words: [], class: null, flag: null, group: null, edit: null,
  sortKey: "flagRank", descending: false, allOpen: false, matching: [], shown: 0,
};

const spell = (number) => number.toLocaleString("en");
const signed = (number) => (number > 0 ? "+" : number < 0 ? "\u2212" : "") + spell(Math.abs(number));
const toneOf = (growth) => (growth > 0 ? "more" : growth < 0 ? "fewer" : "muted");
const compare = (a, b) => (a < b ? -1 : a > b ? 1 : 0);
const flagIndex = ({ flag }) => totals.flags.findIndex((entry) => entry.flag === flag);

function describeEdit({ from, to }) {
  if (from.length === 0) return `${to.join(", ")} added`;
  return from.join(", ") + (to.length === 0 ? " removed" : ` \u2192 ${to.join(", ")}`);
}

// The length of the folders that all paths start with.
function commonFolderLength(paths) {
  let common = paths[0] ?? "";
  for (const path of paths)
    while (common !== "" && !(common.endsWith("/") && path.startsWith(common)))
      common = common.slice(0, -1);
  return common.length;
}

function collectChanges() {
  const changed = results.tests.filter((test) => test.changes.length > 0);
  const commonLength = commonFolderLength(changed.map((test) => test.path));
  return changed.flatMap((test) => test.changes.map((change) => {
    const comparable = change.class !== "added" && change.class !== "removed";
    const drift = change.cause === "stale";
    const growth = comparable && !drift ? change.after - change.before : 0;
    const name = change.function || "(outside functions)";
    return {
      ...change, test, name, growth, drift,
      path: test.path.slice(commonLength),
      folder: test.path.slice(0, test.path.lastIndexOf("/") + 1) || "./",
      rank: totals.classes.findIndex((entry) => entry.class === change.class),
      flagRank: drift ? totals.flags.length + 1
        : change.flags.length > 0 ? flagIndex(change.flags[0]) : totals.flags.length,
      ratio: growth / Math.max(change.before, 1),
      loss: change.cycles && !drift ? change.cycles.after / Math.max(change.cycles.before, 1) - 1 : 0,
      firstRun: change.runLines[0] ?? 0,
      haystack: `${name}\n${test.path}\n${change.target}\n${change.cause ?? ""}`.toLowerCase(),
    };
  }));
}

const changes = collectChanges();
const groupOf = (change) => change[byId("grouping").value] || "(no target)";

// A button that sets one filter, or clears it if it is set already.
function filterButton(filter, value, title, ...children) {
  const button = element("button", { title, filter, value }, ...children);
  button.onclick = () => {
    view[filter] = view[filter] === value ? null : value;
    refresh();
  };
  return button;
}

function showTotals() {
  const tile = (value, label, className = "") =>
    element("div", {}, element("b", { className }, value), element("span", { className: "muted" }, label));
  const { changed, unchanged, skipped, failed } = totals.tests;
  const grown = changes.filter((change) => change.growth > 0).length;
  const flagged = changes.filter((change) => change.flags.length > 0 && !change.drift).length;
  const outcome = results.git ? "tests changed" : results.written ? "tests updated" : "tests out of date";
  const growth = totals.after - totals.before;
  byId("totals").append(
    tile(spell(changed), outcome),
    tile(spell(unchanged), "unchanged"),
    tile(spell(skipped), "skipped"),
    tile(spell(failed), "failed", failed > 0 ? "error" : ""),
    tile(spell(flagged), `of ${spell(changes.length)} changes flagged`, flagged > 0 ? "error" : ""),
    tile(spell(grown), "grew", grown > 0 ? "more" : ""),
    tile(signed(growth), `instructions, from ${spell(totals.before)} to ${spell(totals.after)}`, toneOf(growth)));
  if (totals.compilers.length > 0) byId("compilers").textContent = `Ran ${totals.compilers.join(", ")}`;
  if (results.git) byId("compilers").textContent = `The checks of ${results.git}`;
  byId("incomplete").hidden = results.complete;
}

function showMessages() {
  const section = (title, lines, className = "") => {
    if (lines.length > 0)
      byId("messages").append(element("details", {},
        element("summary", { className }, `${title} (${spell(lines.length)})`),
        element("pre", {}, lines.join("\n"))));
  };
  const messages = (severity) => results.tests.flatMap((test) => test.diagnostics
    .filter((diagnostic) => diagnostic.severity === severity)
    .map(({ file, line, message, hint }) =>
      `${file || test.path}${line ? `:${line}` : ""}: ${message}${hint ? `\n  ${hint}` : ""}`));
  section("Errors", messages("error"), "error");
  section("Warnings", messages("warning"));
  section("Output that the change affects, but no check looks at", results.tests.flatMap((test) =>
    (test.unnoticed ?? []).map(({ line, before, after }) => `${test.path}:${line}: '${before}' became '${after}'`)));
  section("Skipped tests", results.tests
    .filter((test) => test.status === "skipped")
    .map((test) => `${test.path}: ${test.skipReason}`));
}

function showChart() {
  const groups = new Map();
  for (const change of changes.filter((change) => change.growth !== 0)) {
    const group = groups.get(groupOf(change)) ?? { added: 0, removed: 0 };
    group[change.growth > 0 ? "added" : "removed"] += Math.abs(change.growth);
    groups.set(groupOf(change), group);
  }
  const sorted = [...groups].sort(([, a], [, b]) => b.added - a.added || b.removed - a.removed);
  const longest = sorted.reduce((most, [, group]) => Math.max(most, group.added, group.removed), 1);
  const bar = (tone, amount) => {
    const node = element("span", { className: `bar ${tone}` });
    node.style.width = amount > 0 ? `max(2px, ${(100 * amount) / longest}%)` : "0";
    return node;
  };
  byId("chart").replaceChildren(...sorted.map(([name, { added, removed }]) =>
    filterButton("group", name, name,
      element("code", {}, name),
      element("span", { className: `number ${toneOf(-removed)}` }, signed(-removed)),
      bar("fewer", removed), bar("more", added),
      element("span", { className: toneOf(added) }, signed(added)))));
  if (groups.size === 0) byId("chart").append(element("p", { className: "muted" }, "No count changed."));
}

function showFilters() {
  for (const edit of totals.edits) {
    const text = describeEdit(edit);
    byId("edits").append(filterButton("edit", text, text,
      element("code", {}, text), element("span", { className: "number" }, spell(edit.functions))));
  }
  if (totals.edits.length === 0)
    byId("edits").append(element("p", { className: "muted" }, "No two functions share an edit."));
  for (const entry of totals.classes.filter((entry) => entry.changes > 0))
    byId("classes").append(filterButton("class", entry.class, "",
      `${entry.title} `, element("b", {}, spell(entry.changes))));
  for (const entry of totals.flags.filter((entry) => entry.changes > 0))
    byId("flags").append(filterButton("flag", entry.flag, entry.title,
      `${entry.flag} `, element("b", {}, spell(entry.changes))));
}

function detailRow(change) {
  const commands = change.test.runs
    .filter((run) => change.runLines.includes(run.line))
    .map((run) => element("p", { className: "muted" }, `${change.test.path}:${run.line}: ${run.command}`));
  const notes = [
    change.test.oldPath && `Renamed from ${change.test.oldPath}`,
    change.cycles && `llvm-mca's static estimate goes from ${change.cycles.before} to ${change.cycles.after} cycles.`,
    change.inputChanged && "The input changed too.",
    change.drift && "The baseline gives the same checks, so the totals do not count this.",
    change.cause === "both" && "The test was stale too. This compares the baseline's checks with the new ones.",
    change.heldBack && "Held back: the function has its old checks.",
  ].filter(Boolean).map((note) => element("p", {}, note));
  const flags = change.flags.map((flag) => element("p", { className: "flag" },
    `${flag.flag}: ${totals.flags[flagIndex(flag)].title}, at ${flag.side} line ${flag.line}: ${flag.text}`));
  const diff = diffTable(change.diff);
  for (const { side, text } of change.flags)
    [...diff.querySelectorAll(`td.${side}`)]
      .find((cell) => cell.textContent === text || cell.textContent.endsWith(`: ${text}`))
      ?.classList.add("flagged");
  return element("tr", { className: "detail" },
    element("td", { colSpan: 11 }, ...commands, ...notes, ...flags, diff));
}

function appendRow(change) {
  const cell = (text, className = "") => element("td", { className, title: text }, text);
  const count = (number) => cell(change.before + change.after > 0 ? spell(number) : "", "number");
  const tone = `number ${toneOf(change.growth)}`;
  const opener = element("button", { ariaExpanded: "false" }, change.name);
  const row = element("tr", { className: "change" },
    element("td", { title: change.name }, opener),
    element("td", { className: "path", title: change.test.path }, element("bdi", {}, change.path)),
    cell(change.target, "muted"), cell(change.runLines.join(", "), "muted"),
    cell(change.flags.map(({ flag }) => flag).join(", "), "flag"),
    cell(totals.classes[change.rank].title + (change.inputChanged ? "; new input" : "") +
      (change.drift ? "; stale before" : ""), toneOf(change.growth)),
    count(change.before), count(change.after),
    cell(change.growth ? signed(change.growth) : "", tone),
    cell(change.growth ? `${signed(Math.round(100 * change.ratio))}%` : "", tone),
    cell(change.cycles ? `${change.cycles.before} \u2192 ${change.cycles.after}` : "", `number ${toneOf(change.loss)}`));
  row.onclick = () => {
    const wasOpen = opener.ariaExpanded === "true";
    opener.ariaExpanded = String(!wasOpen);
    if (wasOpen) row.nextSibling.remove();
    else row.after(detailRow(change));
  };
  byId("rows").append(row);
  if (view.allOpen) row.onclick();
}

function showNextPage() {
  const size = view.allOpen ? PAGE_SIZE / 4 : PAGE_SIZE;
  view.matching.slice(view.shown, view.shown + size).forEach(appendRow);
  view.shown += size;
  byId("more").hidden = view.shown >= view.matching.length;
}

function matches(change) {
  return view.words.every((word) => change.haystack.includes(word)) &&
    (view.class === null || (change.class === view.class && !change.drift)) &&
    (view.flag === null || (!change.drift && change.flags.some(({ flag }) => flag === view.flag))) &&
    (view.group === null || groupOf(change) === view.group) &&
    (view.edit === null || change.edits.some((edit) => describeEdit(edit) === view.edit));
}

// Ties go to the worse change.
function order(a, b) {
  return compare(a[view.sortKey], b[view.sortKey]) * (view.descending ? -1 : 1) ||
    a.flagRank - b.flagRank || Math.max(b.loss, 0) - Math.max(a.loss, 0) || a.rank - b.rank || b.growth - a.growth || b.ratio - a.ratio;
}

function refresh() {
  view.matching = changes.filter(matches).sort(order);
  view.shown = 0;
  byId("rows").replaceChildren();
  showNextPage();
  byId("count").textContent = `${spell(view.matching.length)} of ${spell(changes.length)} changes`;
  byId("clear").hidden = view.matching.length === changes.length;
  byId("expand").textContent = view.allOpen ? "Close all diffs" : "Open all diffs";
  for (const button of document.querySelectorAll("#overview button, #classes button, #flags button"))
    button.ariaPressed = String(view[button.filter] === button.value);
  for (const header of document.querySelectorAll("th"))
    header.ariaSort = header.dataset.key !== view.sortKey ? null : view.descending ? "descending" : "ascending";
}

function listen(node, event, change) {
  node.addEventListener(event, () => {
    change();
    refresh();
  });
}

for (const header of document.querySelectorAll("th"))
  listen(header, "click", () => {
    const key = header.dataset.key;
    view.descending = key === view.sortKey ? !view.descending : NUMERIC_KEYS.includes(key);
    view.sortKey = key;
  });
listen(byId("search"), "input", () => {
  view.words = byId("search").value.toLowerCase().split(/\s+/);
});
listen(byId("grouping"), "change", () => {
  view.group = null;
  showChart();
});
listen(byId("clear"), "click", () => {
  byId("search").value = "";
  Object.assign(view, { words: [], class: null, flag: null, group: null, edit: null });
});
listen(byId("expand"), "click", () => {
  view.allOpen = !view.allOpen;
});
byId("more").onclick = showNextPage;

if (changes.every((change) => change.target === "")) byId("grouping").value = "folder";
byId("overview").hidden = byId("list").hidden = changes.length === 0;
showTotals();
showMessages();
showChart();
showFilters();
refresh();
