// Side-by-side diffs with the changed words marked.

// Strings become text nodes. Nothing on the page is ever parsed as HTML.
function element(tag, properties, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children);
  return node;
}

// Above this many cells, an alignment costs more than it shows.
const MOST_ALIGNMENT_CELLS = 40000;

// The index pairs, in order, that have the greatest sum of `score`.
function align(olds, news, score) {
  if (olds.length * news.length > MOST_ALIGNMENT_CELLS) return [];
  const best = Array.from({ length: olds.length + 1 }, () => new Uint32Array(news.length + 1));
  for (let i = olds.length - 1; i >= 0; --i)
    for (let j = news.length - 1; j >= 0; --j)
      best[i][j] = Math.max(best[i + 1][j], best[i][j + 1], best[i + 1][j + 1] + score(olds[i], news[j]));
  const pairs = [];
  for (let i = 0, j = 0; best[i][j] > 0; ) {
    const gain = score(olds[i], news[j]);
    if (gain > 0 && best[i][j] === best[i + 1][j + 1] + gain) pairs.push([i++, j++]);
    else if (best[i][j] === best[i + 1][j]) ++i;
    else ++j;
  }
  return pairs;
}

function splitWords(line) {
  return line.match(/[\w%$.]+|\s+|[^]/gu) ?? [];
}

function markedCell(className, words, kept) {
  const cell = element("td", { className });
  words.forEach((word, index) => {
    if (kept.has(index)) cell.append(word);
    else if (cell.lastChild?.nodeName === "MARK") cell.lastChild.append(word);
    else cell.append(element("mark", {}, word));
  });
  return cell;
}

// One of the two lines may be undefined.
function changedRow(oldLine, newLine) {
  if (oldLine === undefined || newLine === undefined) {
    const cell = (className, line) =>
      element("td", { className: line === undefined ? "none" : className }, line ?? "");
    return element("tr", {}, cell("old", oldLine), cell("new", newLine));
  }
  const olds = splitWords(oldLine);
  const news = splitWords(newLine);
  const pairs = align(olds, news, (a, b) => (a === b ? a.length : 0));
  return element("tr", {},
    markedCell("old", olds, new Set(pairs.map((pair) => pair[0]))),
    markedCell("new", news, new Set(pairs.map((pair) => pair[1]))));
}

// Puts lines that start with the same word side by side.
function changedRows(olds, news) {
  const firstWord = (line) => line.split(/\s/, 1)[0];
  const anchors = align(olds.map(firstWord), news.map(firstWord), (a, b) => (a === b ? 1 : 0));
  const rows = [];
  let i = 0;
  let j = 0;
  for (const [oldEnd, newEnd] of [...anchors, [olds.length, news.length]]) {
    while (i < oldEnd || j < newEnd)
      rows.push(changedRow(i < oldEnd ? olds[i++] : undefined, j < newEnd ? news[j++] : undefined));
    if (oldEnd < olds.length) rows.push(changedRow(olds[i++], news[j++]));
  }
  return rows;
}

function diffTable(lines) {
  const table = element("table", { className: "diff" });
  const olds = [];
  const news = [];
  const flush = () => table.append(...changedRows(olds.splice(0), news.splice(0)));
  for (const line of lines) {
    const text = line.slice(1);
    if (line[0] === "-") olds.push(text);
    else if (line[0] === "+") news.push(text);
    else {
      flush();
      table.append(line[0] === "@"
        ? element("tr", {}, element("td", { className: "gap", colSpan: 2 }, text))
        : element("tr", {}, element("td", {}, text), element("td", {}, text)));
    }
  }
  flush();
  return table;
}
