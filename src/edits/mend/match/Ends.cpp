#include "Similarity.h"

#include "../Tuning.h"

#include "recheck/formats/OutputSyntax.h"
#include "recheck/support/Text.h"

#include "llvm/ADT/StringExtras.h"

namespace recheck::edits::mending {
namespace {

using Type = PatternToken::Type;

bool isOpener(char c) { return StringRef("([{<").contains(c); }
bool isCloser(char c) { return StringRef(")]}>").contains(c); }

bool isProse(ArrayRef<PatternToken> atoms) {
  size_t run = 0;
  for (const PatternToken &atom : atoms) {
    if (atom.type == Type::Word && consistsOf(atom.text, llvm::isAlpha))
      ++run;
    else if (atom.type != Type::Blank)
      run = 0;
    if (run == 4)
      return true;
  }
  return false;
}

/// The length of `rest` up to and including the first `mark` outside brackets.
/// If `mark` is a comma, a `)` counts too.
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

/// Whether the last of the tokens `lost` closes a bracket or quote that was
/// opened before the first of them.
bool closesKeptText(ArrayRef<PatternToken> lost) {
  int depth = 0;
  size_t quotes = 0;
  for (const PatternToken &atom : lost) {
    if (atom.type != Type::Mark)
      continue;
    depth += isOpener(atom.text.front()) - isCloser(atom.text.front());
    quotes += atom.text == lost.back().text;
  }
  char last = lost.back().text.front();
  return isCloser(last) ? depth < 0 : last == '"' && quotes % 2 == 1;
}

/// Handles words that have changed places, so that some of the check's words
/// now come after its match. Returns how much of `rest`, the line after
/// `match`, is needed to include those words in order; 0 if `rest` lacks one of
/// them.
size_t sizeOfReordered(const CheckWithVariableValues &query,
                       const CheckMatch &match, StringRef rest) {
  StringRef after = rest;
  for (auto [text, span] : llvm::zip_equal(query.texts, match.atoms)) {
    if (span || !text || llvm::none_of(*text, isWordChar))
      continue;
    StringRef wanted =
        StringRef(*text).drop_until(isWordChar).take_while(isWordChar);
    do {
      if (after.empty())
        return 0;
    } while (consumeWordOrMark(after) != wanted);
  }
  const PatternToken &last = query.check.atoms.back();
  if (after.size() < rest.size() && last.type == Type::Mark)
    after = after.drop_front(sizeThrough(after, last.text.front()).value_or(0));
  return rest.size() - after.size();
}

bool isSpelledOut(ArrayRef<PatternToken> atoms) {
  return llvm::all_of(atoms, std::mem_fn(&PatternToken::isLiteral)) &&
         llvm::any_of(atoms, [](const PatternToken &atom) {
           return atom.type == Type::Word;
         });
}

/// The length of the first or last blank-separated field of `text`. Blanks
/// inside brackets do not count, so `<2 x i8>` is one field.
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

/// A check's last tokens, `lost`, no longer match. Returns how many characters
/// of `rest`, the remainder of the line, should replace them.
size_t sizeOfTail(ArrayRef<PatternToken> lost, StringRef rest) {
  const PatternToken &last = lost.back();
  if (last.type == Type::Mark && closesKeptText(lost))
    if (std::optional<size_t> size = sizeThrough(rest, last.text.front()))
      return *size;
  // Add nothing if the lost tokens were attached to the last kept word, and the
  // word now ends there. If `x+1` became `x`, the text after it was never
  // checked.
  if (rest.empty() ||
      (lost.front().type != Type::Blank && isBlank(rest.front())))
    return 0;
  // If the check has lost a whole quoted string, the first quote in `rest`
  // opens the string that replaces it.
  if ((last.text == "'" || last.text == "\"") &&
      llvm::count_if(
          lost,
          [&](const PatternToken &atom) { return atom.text == last.text; }) %
              2 ==
          0) {
    if (size_t open = rest.find(last.text); rest.count(last.text) > 1)
      return rest.find(last.text, open + 1) + 1;
  } else if (last.type == Type::Mark) {
    if (std::optional<size_t> size = sizeThrough(rest, last.text.front()))
      return *size;
  }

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
  // The old check ended before the comma or bracket that follows its last
  // operand, so the new one does too.
  taken = taken.rtrim(",;");
  while (taken.ends_with(")") && taken.count(')') > taken.count('('))
    taken = taken.drop_back();
  return taken.size();
}

/// A check's first tokens, `lost`, no longer match. Returns how many characters
/// at the end of `before`, the line ahead of the match, should replace them.
size_t sizeOfHead(ArrayRef<PatternToken> lost, StringRef before) {
  if (before.trim().empty())
    return 0;
  if (lost.front().spelling == "{{^}}")
    return before.size();
  auto isDrawing = [](const PatternToken &atom) {
    return atom.type == Type::Mark || atom.type == Type::Blank;
  };
  // If the check has lost only leading punctuation, such as the `|-` before the
  // nodes of a tree dump, take the line's new punctuation in its place, but
  // never a word.
  if (llvm::all_of(lost, isDrawing))
    return llvm::none_of(before, isWordChar) ||
                   (lost.front().text == "|" && before.ltrim().starts_with("|"))
               ? before.ltrim().size()
               : 0;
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
                             : formats::withoutTreeBranch(taken);
  return taken.size();
}

} // namespace

std::optional<OutputSpan> findPassedOver(const CheckWithVariableValues &query,
                                         const CheckMatch &match, size_t index,
                                         OutputSpan range) {
  constexpr size_t shortestWord = 4;
  ArrayRef<PatternToken> atoms = query.check.atoms;
  StringRef word = atoms[index].text;
  if (match.atoms[index] || atoms[index].type != Type::Word ||
      word.size() < shortestWord || isNumber(word) ||
      llvm::count_if(atoms, [&](const PatternToken &atom) {
        return atom.text == word;
      }) > 1)
    return std::nullopt;
  for (StringRef rest = query.output.text(range); !rest.empty();)
    if (consumeWordOrMark(rest) == word)
      return OutputSpan{range.end - rest.size() - word.size(),
                        range.end - rest.size()};
  return std::nullopt;
}

void reclaimMovedWords(const CheckWithVariableValues &query,
                       CheckMatch &match) {
  for (auto [at, atom, span] : llvm::enumerate(query.check.atoms, match.atoms))
    if (span && atom.spelling == "{{.*}}")
      for (size_t index = 0; index < match.atoms.size(); ++index)
        if (auto word = findPassedOver(query, match, index, *span)) {
          if (index > at)
            span->end = word->begin;
          else
            span->begin = word->end;
        }
}

void reclaimMovedNumbers(const CheckWithVariableValues &query,
                         CheckMatch &match) {
  llvm::SmallVector<StringRef> lost;
  for (auto [atom, span] : llvm::zip_equal(query.check.atoms, match.atoms))
    if (!span && atom.type == Type::Word && consistsOf(atom.text, isDigit))
      lost.push_back(atom.text);
  for (auto [atom, span] : llvm::zip_equal(query.check.atoms, match.atoms)) {
    if (!span || atom.spelling != "{{.*}}" || &atom == query.check.atoms.data())
      continue;
    // Spell out only words such as `nonnull align`, and never an operand.
    StringRef rest = query.output.text(*span);
    StringRef words =
        consumeWhile(rest, [](char c) { return llvm::isAlpha(c) || c == ' '; });
    StringRef number = consumeWhile(rest, isDigit);
    if (words.ends_with(" ") && llvm::is_contained(lost, number) &&
        rest.consume_front(" "))
      span->begin = span->end - rest.size();
  }
}

void reclaimFields(const CheckWithVariableValues &query, CheckMatch &match) {
  ArrayRef<PatternToken> atoms = query.check.atoms;
  std::vector<std::optional<OutputSpan>> &spans = match.atoms;
  auto isKept = [](std::optional<OutputSpan> span) { return span.has_value(); };
  for (size_t first = 1; first < atoms.size(); ++first) {
    size_t end = std::find_if(spans.begin() + first, spans.end(), isKept) -
                 spans.begin();
    if (!spans[first - 1] || end == first || end == atoms.size() ||
        spans[first - 1]->end != spans[end]->begin)
      continue;
    // Go on only if the check has lost whole blank-separated fields here, and
    // the one blank that remains has a `{{...}}` on one side.
    size_t blank = atoms[first - 1].type == Type::Blank ? first - 1 : end;
    size_t before = blank < first ? blank - 1 : first - 1;
    size_t after = blank < first ? end : end + 1;
    if (atoms[blank].type != Type::Blank ||
        atoms[blank < first ? end - 1 : first].type != Type::Blank ||
        before >= atoms.size() || after >= atoms.size() || !spans[before] ||
        !spans[after] || !isSpelledOut(atoms.slice(first, end - first)))
      continue;
    bool takesLast = atoms[before].type == Type::Regex;
    size_t wildcard = takesLast ? before : after;
    if (atoms[wildcard].type != Type::Regex)
      continue;
    StringRef text = query.output.text(*spans[wildcard]);
    size_t size = sizeOfOuterField(text, takesLast);
    StringRef field = takesLast ? text.take_back(size) : text.take_front(size);
    if (size == text.size() || llvm::none_of(field, isWordChar) ||
        formats::isAddressOrLocation(field) ||
        !atoms[wildcard].wildcard->matchesAll(
            takesLast ? text.drop_back(size + 1) : text.drop_front(size + 1)))
      continue;
    if (takesLast)
      spans[wildcard]->end -= size + 1;
    else
      spans[wildcard]->begin += size + 1;
    spans[before + 1] = {spans[before]->end, spans[before]->end + 1};
    spans[after - 1] = {spans[after]->begin - 1, spans[after]->begin};
    match.distance += tuning::reclaimedFieldDistance;
    match.cost += tuning::reclaimedFieldCost;
  }
}

void settleEnds(const CheckWithVariableValues &query, OutputSpan range,
                CheckMatch &match) {
  const IndexedOutput &output = query.output;
  ArrayRef<PatternToken> atoms = query.check.atoms;
  // A blank or a comma amid lost tokens matches by chance, so it does not count
  // as the start or end of the pattern.
  auto isFirm = [&](size_t index) {
    return match.atoms[index] && atoms[index].type != Type::Blank &&
           (atoms[index].type != Type::Mark ||
            (index > 0 && match.atoms[index - 1]) ||
            (index + 1 < atoms.size() && match.atoms[index + 1]));
  };
  size_t first = 0;
  size_t end = atoms.size();
  if (!query.checkList.call.strictWhitespace ||
      !query.checkList.call.matchFullLines) {
    while (first < end && !isFirm(first))
      match.atoms[first++].reset();
    while (end > first && !isFirm(end - 1))
      match.atoms[--end].reset();
  }
  StringRef text = output.text(range);
  OutputSpan whole{range.begin + indentOf(text).size(),
                   range.begin + text.rtrim().size()};
  if (query.checkList.call.matchFullLines) {
    match.span = query.checkList.call.strictWhitespace ? range : whole;
    return;
  }
  if (first == end) {
    if (atoms.size() > 1 || match.span.size() == 0)
      match.span = whole;
    return;
  }

  // A check that ran to the end of its line still does.
  if (end < atoms.size() && atoms.back().spelling == "{{$}}") {
    match.atoms.back() = {range.end, range.end};
    end = atoms.size();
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
