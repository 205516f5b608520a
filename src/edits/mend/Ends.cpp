#include "Ends.h"

#include "recheck/support/Text.h"

#include "llvm/ADT/StringExtras.h"

#include <array>

namespace recheck::edits::mending {
namespace {

using Type = Atom::Type;

bool isOpener(char c) { return StringRef("([{<").contains(c); }
bool isCloser(char c) { return StringRef(")]}>").contains(c); }

/// How many runs of atoms the blanks in `atoms` separate.
size_t countFields(ArrayRef<Atom> atoms) {
  size_t fields = 0;
  for (auto [index, atom] : llvm::enumerate(atoms))
    fields += atom.type != Type::Blank &&
              (index == 0 || atoms[index - 1].type == Type::Blank);
  return fields;
}

bool isProse(ArrayRef<Atom> atoms) {
  size_t run = 0;
  for (const Atom &atom : atoms) {
    if (atom.type == Type::Word && consistsOf(atom.text, llvm::isAlpha))
      ++run;
    else if (atom.type != Type::Blank)
      run = 0;
    if (run == 4)
      return true;
  }
  return false;
}

/// The size of `rest` up to and with the `mark` that ends its first item.
std::optional<size_t> sizeThrough(StringRef rest, char mark) {
  size_t depth = 0;
  for (auto [at, c] : llvm::enumerate(rest)) {
    if (depth == 0 && (c == mark || (mark == ',' && c == ')')))
      return at + 1;
    if (isOpener(c))
      ++depth;
    else if (isCloser(c) && depth > 0)
      --depth;
  }
  return std::nullopt;
}

/// Whether the last of `lost` closes a bracket or quote that opens before them.
bool closesKeptText(ArrayRef<Atom> lost) {
  int depth = 0;
  size_t quotes = 0;
  for (const Atom &atom : lost) {
    if (atom.type != Type::Mark)
      continue;
    depth += isOpener(atom.text.front()) - isCloser(atom.text.front());
    quotes += atom.text == lost.back().text;
  }
  char last = lost.back().text.front();
  return isCloser(last) ? depth < 0 : last == '"' && quotes % 2 == 1;
}

bool hasNewTail(const Match &match) {
  auto kept =
      llvm::find_if(llvm::reverse(match.atoms),
                    [](std::optional<Span> span) { return span.has_value(); });
  return kept == match.atoms.rend() || (*kept)->end < match.span.end;
}

/// Whether the check opens with a name, such as `c.slli`, that has changed.
bool changesOperation(const Step &step) {
  ArrayRef<Atom> atoms = step.check->atoms;
  size_t size = atoms
                    .take_while([](const Atom &atom) {
                      return atom.type == Type::Word || atom.text == ".";
                    })
                    .size();
  return countFields(atoms) > 1 &&
         llvm::is_contained(ArrayRef(step.match->atoms).take_front(size),
                            std::nullopt);
}

constexpr std::array<StringLiteral, 5> commentOpeners = {" # ", " ; ", " // ",
                                                         " @ ", ", !dbg "};

StringRef withoutComment(StringRef text) {
  for (StringRef opener : commentOpeners)
    text = text.split(opener).first;
  return text;
}

/// How much of `rest` it takes to have, in order, the words that `match` has
/// lost: they changed places with what is kept. 0 if it lacks one.
size_t sizeOfReordered(const Query &query, const Match &match, StringRef rest) {
  StringRef after = rest;
  for (auto [text, span] : llvm::zip_equal(query.texts, match.atoms)) {
    if (span || !text || llvm::none_of(*text, isWordChar))
      continue;
    StringRef wanted =
        StringRef(*text).drop_until(isWordChar).take_while(isWordChar);
    do {
      if (after.empty())
        return 0;
    } while (consumeToken(after) != wanted);
  }
  const Atom &last = query.check.atoms.back();
  if (after.size() < rest.size() && last.type == Type::Mark)
    after = after.drop_front(sizeThrough(after, last.text.front()).value_or(0));
  return rest.size() - after.size();
}

bool isSpelledOut(ArrayRef<Atom> atoms) {
  return llvm::all_of(atoms, std::mem_fn(&Atom::isLiteral)) &&
         llvm::any_of(atoms,
                      [](const Atom &atom) { return atom.type == Type::Word; });
}

/// The size of the first or last field of `text`; `<2 x i8>` is one.
size_t sizeOfOuterField(StringRef text, bool last) {
  int depth = 0;
  for (size_t size = 0; size < text.size(); ++size) {
    char c = text[last ? text.size() - 1 - size : size];
    if (c == ' ' && depth == 0)
      return size;
    depth += isOpener(c) - isCloser(c);
  }
  return text.size();
}

/// Whether `field` is an address or a place in the source, which is what a
/// wildcard is there for.
bool isPosition(StringRef field) {
  StringRef number = field.rsplit(':').second.rtrim('>');
  return llvm::none_of(field, isWordChar) || field.starts_with("0x") ||
         field.contains("sloc") || consistsOf(number, isDigit);
}

/// Whether the author visibly stopped in the middle of the line.
bool endsOpen(const Check &check) {
  StringRef pattern = check.directive.pattern;
  return pattern.count('(') > pattern.count(')') || pattern.ends_with(",") ||
         !check.atoms.back().isLiteral();
}

/// How much of `rest`, the line after the last atom that is kept, stands for
/// the atoms that are lost.
size_t sizeOfTail(ArrayRef<Atom> lost, StringRef rest) {
  const Atom &last = lost.back();
  if (last.type == Type::Mark && closesKeptText(lost))
    if (std::optional<size_t> size = sizeThrough(rest, last.text.front()))
      return *size;
  // `x+1` became `x`, and what follows was never checked.
  if (rest.empty() ||
      (lost.front().type != Type::Blank && isBlank(rest.front())))
    return 0;
  if (last.spelling == "{{$}}")
    return rest.size();
  if (last.type == Type::Mark)
    if (std::optional<size_t> size = sizeThrough(rest, last.text.front()))
      return *size;

  StringRef after = rest;
  size_t fields = countFields(lost);
  if (lost.front().type == Type::Blank && !isBlank(rest.front()))
    ++fields;
  for (; fields > 0; --fields) {
    consumeWhile(after, isBlank);
    consumeWhile(after, std::not_fn(isBlank));
  }
  StringRef taken = rest.drop_back(after.size());
  for (StringRef pair : {"<>", "[]"})
    if (taken.count(pair[0]) > taken.count(pair[1]))
      if (std::optional<size_t> size = sizeThrough(after, pair[1]))
        return taken.size() + *size;
  if (last.type == Type::Mark)
    return taken.size();
  // The author stopped before the punctuation that follows the operand.
  taken = taken.rtrim(",;");
  while (taken.ends_with(")") && taken.count(')') > taken.count('('))
    taken = taken.drop_back();
  return taken.size();
}

/// A dump of a tree draws a branch before each node.
StringRef withoutBranch(StringRef node) {
  std::ignore = node.consume_front("|-") || node.consume_front("`-");
  return node;
}

/// The same for `before`, the line before the first atom that is kept.
size_t sizeOfHead(ArrayRef<Atom> lost, StringRef before) {
  if (before.trim().empty())
    return 0;
  if (lost.front().spelling == "{{^}}")
    return before.size();
  auto isDrawing = [](const Atom &atom) {
    return atom.type == Type::Mark || atom.type == Type::Blank;
  };
  // The branches that a dump draws before the nodes of a tree.
  if (llvm::all_of(lost, isDrawing))
    return llvm::none_of(before, isWordChar) ? before.ltrim().size() : 0;
  if (lost.back().type != Type::Blank && isBlank(before.back()))
    return 0;
  StringRef left = before;
  size_t fields = countFields(lost);
  if (lost.back().type == Type::Blank && !isBlank(before.back()))
    ++fields;
  for (; fields > 0; --fields) {
    left = left.rtrim();
    left = left.take_front(left.find_last_of(" \t") + 1);
  }
  StringRef taken = before.drop_front(left.size()).ltrim();
  if (lost.front().type == Type::Word)
    taken = lost.size() == 1 ? taken.drop_while(std::not_fn(isWordChar))
                             : withoutBranch(taken);
  return taken.size();
}

/// `field` with each number as a `0`.
std::string shapeOf(StringRef field) {
  std::string shape;
  while (!field.empty()) {
    StringRef token = consumeToken(field);
    StringRef digits = token.starts_with("0x") ? token.drop_front(2) : token;
    shape += consistsOf(digits, llvm::isHexDigit) ? "0" : token;
  }
  return shape;
}

} // namespace

bool startsOnLineBefore(const Output &output, const Step &step) {
  StringRef line = output.text(output.trimmedLine(step.match->line - 1));
  return !step.match->atoms.front() && llvm::any_of(line, isWordChar) &&
         step.check->directive.pattern.starts_with(line);
}

bool endsOnLineAfter(const Output &output, const Step &step) {
  std::string lost;
  for (auto [atom, span] :
       llvm::zip_equal(step.check->atoms, step.match->atoms))
    lost = span || !atom.isLiteral() ? "" : lost + atom.text;
  return llvm::any_of(lost, isWordChar) &&
         step.match->span.end >= output.trimmedLine(step.match->line).end &&
         output.text(output.trimmedLine(step.match->line + 1))
             .ends_with(StringRef(lost).trim());
}

Span trimLike(const Output &output, Span line, const Match &neighbour) {
  Span other = output.trimmedLine(neighbour.line);
  StringRef text = output.text(line);
  StringRef skipped =
      output.text({other.begin, std::max(other.begin, neighbour.span.begin)});
  if (!skipped.empty() && llvm::none_of(skipped, isWordChar)) {
    text = text.drop_while([&](char c) {
      return skipped.contains(c) || StringRef("|`- ").contains(c);
    });
  } else if (skipped.ends_with(" ")) {
    for (StringRef field : llvm::split(skipped.rtrim(), ' ')) {
      auto [own, rest] = text.split(' ');
      if (rest.empty() || shapeOf(own) != shapeOf(field) ||
          llvm::none_of(own, isDigit))
        break;
      text = rest;
    }
  }
  StringRef left =
      output.text({std::min(neighbour.span.end, other.end), other.end});
  for (StringRef opener : commentOpeners)
    if (left.starts_with(opener) && neighbour.line == neighbour.lastLine)
      text = text.split(opener).first;
  size_t begin = text.begin() - output.text().begin();
  return text.empty() ? line : Span{begin, begin + text.size()};
}

bool isMessage(StringRef line) {
  constexpr std::array<StringLiteral, 4> severities = {
      "error:", "warning:", "remark:", "note:"};
  return llvm::any_of(severities, [&](StringRef severity) {
    return line.contains_insensitive(severity);
  });
}

void reclaimFields(const Query &query, Match &match) {
  ArrayRef<Atom> atoms = query.check.atoms;
  std::vector<std::optional<Span>> &spans = match.atoms;
  auto isKept = [](std::optional<Span> span) { return span.has_value(); };
  for (size_t first = 1; first < atoms.size(); ++first) {
    size_t end = std::find_if(spans.begin() + first, spans.end(), isKept) -
                 spans.begin();
    if (!spans[first - 1] || end == first || end == atoms.size() ||
        spans[first - 1]->end != spans[end]->begin)
      continue;
    // Whole fields are lost, and the one blank that is kept has a wildcard on
    // one side.
    size_t blank = atoms[first - 1].type == Type::Blank ? first - 1 : end;
    size_t before = blank < first ? blank - 1 : first - 1;
    size_t after = blank < first ? end : end + 1;
    if (atoms[blank].type != Type::Blank ||
        atoms[blank < first ? end - 1 : first].type != Type::Blank ||
        before >= atoms.size() || after >= atoms.size() || !spans[before] ||
        !spans[after] || !isSpelledOut(atoms.slice(first, end - first)))
      continue;
    bool takesLast = atoms[before].type == Type::Wildcard;
    size_t wildcard = takesLast ? before : after;
    if (atoms[wildcard].type != Type::Wildcard)
      continue;
    StringRef text = query.output.text(*spans[wildcard]);
    size_t size = sizeOfOuterField(text, takesLast);
    StringRef field = takesLast ? text.take_back(size) : text.take_front(size);
    if (size == text.size() || isPosition(field) ||
        !atoms[wildcard].wildcard->matchesAll(
            takesLast ? text.drop_back(size + 1) : text.drop_front(size + 1)))
      continue;
    if (takesLast)
      spans[wildcard]->end -= size + 1;
    else
      spans[wildcard]->begin += size + 1;
    spans[before + 1] = {spans[before]->end, spans[before]->end + 1};
    spans[after - 1] = {spans[after]->begin - 1, spans[after]->begin};
    match.distance += 0.4;
    match.cost += 0.04;
  }
}

void finishLines(const Output &output, llvm::MutableArrayRef<Step> steps) {
  auto reachesEnd = [&](const Match &match) {
    return match.span.end >= output.trimmedLine(match.lastLine).end;
  };
  size_t whole = 0;
  size_t partial = 0;
  for (const Step &step : steps)
    if (step.match && step.match->isExact())
      ++(reachesEnd(*step.match) ? whole : partial);
  for (auto [index, step] : llvm::enumerate(steps)) {
    if (step.match && !step.match->isExact() && step.match->line > 0 &&
        startsOnLineBefore(output, step))
      step.match->span.begin = output.trimmedLine(step.match->line).begin;
    if (!step.match || step.match->isExact() || reachesEnd(*step.match) ||
        llvm::any_of(steps.drop_front(index + 1).take_front(8),
                     [&, line = step.match->line](const Step &next) {
                       return next.match && next.match->line == line;
                     }))
      continue;
    Span line = output.trimmedLine(step.match->line);
    StringRef rest = output.text({step.match->span.end, line.end});
    // A flag such as `[-Wunused]` is no part of the message.
    if (isMessage(step.check->directive.pattern) &&
        step.check->atoms.back().isLiteral())
      step.match->span.end += rest.split(" [-").first.size();
    else if (whole >= 2 && whole >= 9 * partial && !endsOpen(*step.check) &&
             (llvm::none_of(rest, isWordChar) || hasNewTail(*step.match)))
      step.match->span.end = line.end;
    // Another operation may take more operands.
    else if (rest.starts_with(", ") && changesOperation(step))
      step.match->span.end += withoutComment(rest).size();
  }
}

void settleEnds(const Query &query, Span range, Match &match) {
  const Output &output = query.output;
  ArrayRef<Atom> atoms = query.check.atoms;
  // Blanks and marks are everywhere: amid lost atoms they are kept by chance.
  auto isFirm = [&](size_t index) {
    return match.atoms[index] && atoms[index].type != Type::Blank &&
           (atoms[index].type != Type::Mark ||
            (index > 0 && match.atoms[index - 1]) ||
            (index + 1 < atoms.size() && match.atoms[index + 1]));
  };
  size_t first = 0;
  size_t end = atoms.size();
  if (!query.script.call.strictWhitespace ||
      !query.script.call.matchFullLines) {
    while (first < end && !isFirm(first))
      match.atoms[first++].reset();
    while (end > first && !isFirm(end - 1))
      match.atoms[--end].reset();
  }
  StringRef text = output.text(range);
  Span whole{range.begin + indentOf(text).size(),
             range.begin + text.rtrim().size()};
  if (query.script.call.matchFullLines) {
    match.span = query.script.call.strictWhitespace ? range : whole;
    return;
  }
  if (first == end) {
    if (atoms.size() > 1 || match.span.size() == 0)
      match.span = whole;
    return;
  }

  match.span = {match.atoms[first]->begin, match.atoms[end - 1]->end};
  if (first > 0)
    match.span.begin -= sizeOfHead(
        atoms.take_front(first), output.text({range.begin, match.span.begin}));
  StringRef rest = output.text({match.span.end, range.end}).rtrim();
  bool cutsWord = !rest.empty() && isWordChar(rest.front()) &&
                  atoms[end - 1].type == Type::Word;
  if ((end < atoms.size() || cutsWord) && (isMessage(text) || isProse(atoms)))
    match.span.end += rest.size();
  else if (end < atoms.size())
    match.span.end += sizeOfTail(atoms.drop_front(end), rest);
  else if (rest.starts_with(","))
    match.span.end += sizeOfReordered(query, match, rest);
}

} // namespace recheck::edits::mending
