// Fits a check to a line of output by an edit distance. That compares the
// check's tokens with the line's characters, since a wildcard can end inside a
// word. The line's two ends are free, as they are for FileCheck.
#include "Similarity.h"

#include "../Tuning.h"

#include "recheck/support/Text.h"

#include <array>
#include <numeric>

namespace recheck::edits::mending {
namespace {

using Type = PatternToken::Type;

/// A partial match is dropped if its edit distance exceeds by this much that of
/// the best match of equally many tokens.
constexpr float slack = 6;
/// On a long line, only `bandWidth` characters around the best partial match
/// are looked at, once the check's first `atomsBeforeBand` tokens have shown
/// where that match is.
constexpr size_t bandWidth = 250;
constexpr size_t atomsBeforeBand = 48;

/// Finds the fewest token edits that make a check match one line of output.
class CheckToLineFitter {
public:
  CheckToLineFitter(const CheckWithVariableValues &query, OutputSpan range)
      : query(query), atoms(query.check.atoms), range(range),
        line(query.output.text(range)), weights(weightsOf(query)),
        total(std::accumulate(weights.begin(), weights.end(), 0.0F)),
        tokens(line.size() + 1) {
    for (StringRef rest = line; !rest.empty();) {
      size_t at = line.size() - rest.size();
      tokens[at] = consumeWordOrMark(rest);
      if (isWordChar(tokens[at].front()))
        words.push_back(tokens[at]);
    }
  }

  /// An upper bound on the similarity of the check and the line: what it would
  /// be if the order of words did not matter.
  double bestPossible() const {
    float lost = 0;
    for (auto [atom, weight] : llvm::zip_equal(atoms, weights)) {
      if (atom.type != Type::Word || line.contains(atom.text))
        continue;
      float alike = 0;
      for (StringRef word : ArrayRef(words).take_front(bandWidth))
        alike = std::max(alike, likeness(atom.text, word));
      lost += weight * (1 - alike);
    }
    return 1 - lost / total;
  }

  /// The cheapest match that keeps the tokens marked in `toKeep`, if any does.
  CheckMatch run(std::vector<bool> toKeep) {
    pinned = std::move(toKeep);
    rows.assign(atoms.size() + 1, {});
    rows[0].cells.resize(line.size() + 1);
    rows[0].least = 0;
    for (size_t at = 0; at <= line.size(); ++at)
      if (!isInsideWord(at) || atoms.front().type != Type::Blank)
        cell(0, at, false).cost =
            isInsideWord(at) ? tuning::insideWordDistance : 0;
    for (size_t index = 0; index < atoms.size(); ++index) {
      const EditDistanceRow &row = rows[index];
      OutputSpan band{row.first, line.size() + 1};
      if (index >= atomsBeforeBand)
        band = {std::max(band.begin, row.best - std::min(row.best, bandWidth)),
                std::min(band.end, row.best + bandWidth)};
      rows[index + 1].first = band.begin;
      rows[index + 1].cells.resize(band.size());
      for (size_t at = band.begin; at < std::min(band.end, row.end()); ++at) {
        const std::array<EditDistanceCell, 2> &cells =
            row.cells[at - row.first];
        if (std::min(cells[0].cost, cells[1].cost) < row.least + slack)
          leave(index, at);
      }
    }
    return traceBack();
  }

private:
  enum class TokenEdit : uint8_t { Start, Keep, Rebind, Replace, Lose, Add };
  static constexpr float unreached = 1e9F;

  /// One cell of the edit-distance table: the cheapest way to match the
  /// pattern's first tokens up to one character of the line.
  struct EditDistanceCell {
    float cost = unreached;
    /// The part of the last edit's cost that is for a token of the check that
    /// the line lacks.
    float loss = 0;
    uint32_t from = 0;
    TokenEdit move = TokenEdit::Start;
    bool fromChange = false;
  };

  /// One row of the edit-distance table, for a number of the pattern's tokens.
  /// Each character of the line has two cells: the second is for paths in the
  /// middle of a change.
  struct EditDistanceRow {
    size_t first = 0;
    std::vector<std::array<EditDistanceCell, 2>> cells;
    /// The cost of the row's cheapest cell, and that cell's offset in the line.
    float least = unreached;
    size_t best = 0;

    size_t end() const { return first + cells.size(); }
  };

  EditDistanceCell &cell(size_t index, size_t at, bool inChange) {
    EditDistanceRow &row = rows[index];
    if (at >= row.end())
      row.cells.resize(at + 1 - row.first);
    return row.cells[at - row.first][inChange];
  }

  void reach(size_t index, size_t at, size_t end, TokenEdit move, float loss,
             float extra = 0) {
    bool changes = move != TokenEdit::Keep && move != TokenEdit::Rebind;
    const std::array<EditDistanceCell, 2> &from =
        rows[index].cells[at - rows[index].first];
    float fromChange = from[1].cost;
    float fromKept = from[0].cost + (changes ? tuning::stretchDistance : 0);
    float cost = std::min(fromChange, fromKept) + loss + extra;
    if (pinned[index] && changes && move != TokenEdit::Add)
      cost += 2 * slack;
    index += move != TokenEdit::Add;
    EditDistanceRow &row = rows[index];
    if (cost >= row.least + slack)
      return;
    if (cost < row.least) {
      row.least = cost;
      row.best = end;
    }
    if (EditDistanceCell &target = cell(index, end, changes);
        cost < target.cost)
      target = {cost, loss, static_cast<uint32_t>(at), move,
                fromChange < fromKept};
  }

  bool isInsideWord(size_t at) const {
    return at > 0 && at < line.size() && isWordChar(line[at - 1]) &&
           isWordChar(line[at]);
  }

  /// Whether the text at `at` goes on with the name before it, as the `.1` of
  /// `%x.1` does.
  bool continuesName(size_t at) const {
    return line[at] == '.' || (isWordChar(line[at]) && !isInsideWord(at));
  }

  /// Whether token `index` may start inside a word, as `[[N]]` of `r[[N]]`
  /// does.
  bool joinsPrevious(size_t index) const {
    if (index == 0 || index == atoms.size())
      return true;
    auto isSolid = [](const PatternToken &atom) {
      return atom.type != Type::Blank && atom.type != Type::Mark;
    };
    return isSolid(atoms[index - 1]) && isSolid(atoms[index]);
  }

  bool boundsWildcard(size_t index) const {
    return atoms[index].type != Type::Word &&
           ((index > 0 && atoms[index - 1].type == Type::Regex) ||
            (index + 1 < atoms.size() && atoms[index + 1].type == Type::Regex));
  }

  /// Whether token `index` is a variable written after a sigil, as in `%[[X]]`,
  /// and the line has no such sigil before `at`. If `X` is 4, it must not match
  /// the `4` of `align 4`.
  bool lacksSigil(size_t index, size_t at) const {
    return !atoms[index].isLiteral() && index > 0 &&
           atoms[index - 1].type == Type::Mark &&
           isSigil(atoms[index - 1].text.front()) &&
           !line.take_front(at).ends_with(atoms[index - 1].text);
  }

  /// Whether token `index` is the `[[@LINE]]` of a source location, and `at` is
  /// at the column of a location in the output: the `3` of `a.s:4:3`. The line
  /// and the column may be equal by chance.
  bool takesColumnForLine(size_t index, size_t at) const {
    auto endsInLineNumber = [](StringRef text) {
      return text.consume_back(":") && !text.empty() && isDigit(text.back()) &&
             text.rtrim("0123456789").ends_with(":");
    };
    return atoms[index].type == Type::Line &&
           (index < 3 || atoms[index - 3].text != ":") &&
           endsInLineNumber(line.take_front(at));
  }

  /// Tries each edit that leads on from the edit-distance table's cells for
  /// token `index` and character `at`.
  void leave(size_t index, size_t at) {
    const PatternToken &atom = atoms[index];
    float weight = weights[index];
    StringRef rest = line.substr(at);
    bool isMisplaced = lacksSigil(index, at) || takesColumnForLine(index, at);
    if (const std::optional<std::string> &text = query.texts[index];
        text && !isMisplaced) {
      size_t end = at + text->size();
      bool mayCut = joinsPrevious(index + 1) &&
                    (atom.isLiteral() || index + 1 < atoms.size());
      if ((text->empty() || (!rest.empty() && rest.front() == text->front())) &&
          rest.starts_with(*text) && (mayCut || !isInsideWord(end)))
        reach(index, at, end, TokenEdit::Keep, 0,
              isInsideWord(end) ? tuning::insideWordDistance : 0);
    }
    if (!atom.isLiteral() && !isMisplaced)
      leaveByWildcard(index, at);
    // A token of the check may be dropped, or one of the line inserted, only
    // between words and never in the middle of one.
    bool inWord = isInsideWord(at);
    if (!inWord)
      reach(index, at, at, TokenEdit::Lose, weight,
            boundsWildcard(index) ? tuning::unboundingDistance : 0);
    if (rest.empty() ||
        (inWord && (index == 0 || !atoms[index - 1].hasVariable())))
      return;
    StringRef token = tokens[at].empty() ? consumeWordOrMark(rest) : tokens[at];
    if (!inWord && index > 0)
      reach(index, at, at + token.size(), TokenEdit::Add, 0,
            tuning::addedShare * weightOf(token));
    if (atom.type == Type::Word && isWordChar(token.front()))
      if (float alike = likeness(atom.text, token); alike > 0)
        reach(index, at, at + token.size(), TokenEdit::Replace,
              weight * (1 - alike));
  }

  void leaveByWildcard(size_t index, size_t at) {
    const PatternToken &atom = atoms[index];
    bool rebinds = query.texts[index].has_value();
    std::optional<size_t> longest = atom.wildcard->longest(line, at);
    if (!longest)
      return;
    StringRef next;
    if (index + 1 < atoms.size() && query.texts[index + 1])
      next = *query.texts[index + 1];
    float taken = 0;
    for (size_t end = at; end <= *longest; ++end) {
      // Charge a capture for each separator that it matches. It is meant for
      // one operand, though its `.*` could match several.
      if (end > at)
        taken +=
            atom.hasVariable() && StringRef(" ,()[]=").contains(line[end - 1])
                ? tuning::capturedSeparatorDistance
                : tuning::capturedCharDistance;
      if (atom.hasVariable() && taken > 8)
        break;
      bool mayCutWord = joinsPrevious(index + 1) &&
                        (next.empty() ? end == longest || end == at
                                      : line.substr(end).starts_with(next));
      if ((isInsideWord(end) && !mayCutWord) ||
          (end == at && atom.hasVariable()) ||
          (end != longest && !atom.wildcard->matches(line, {at, end})))
        continue;
      bool cutsName = atom.hasVariable() && end < *longest &&
                      !next.starts_with(".") && continuesName(end);
      reach(index, at, end, rebinds ? TokenEdit::Rebind : TokenEdit::Keep,
            rebinds ? tuning::reboundShare * weights[index] : 0,
            taken + (cutsName ? tuning::cutNameDistance : 0));
    }
  }

  CheckMatch traceBack() {
    CheckMatch match;
    match.line = match.lastLine = query.output.lineOf(range.begin);
    match.atoms.resize(atoms.size());
    size_t at = rows.back().best;
    match.span.end = range.begin + at;
    match.distance = rows.back().least;
    bool inChange = cell(atoms.size(), at, false).cost > rows.back().least;
    double lost = 0;
    for (size_t index = atoms.size();
         cell(index, at, inChange).move != TokenEdit::Start;) {
      EditDistanceCell step = cell(index, at, inChange);
      if (step.move != TokenEdit::Add)
        --index;
      if (!inChange)
        match.atoms[index] = {range.begin + step.from, range.begin + at};
      lost += step.loss;
      at = step.from;
      inChange = step.fromChange;
    }
    match.span.begin = range.begin + at;
    // Tokens of the check that the line lacks lower the similarity in full.
    // Other differences, such as new tokens in the line, count a third.
    double rest = (match.distance - lost) / 3;

    match.similarity = std::max(0.0, 1 - (lost + rest) / (total + rest));
    match.cost = tuning::editCost + (1 - match.similarity);
    return match;
  }

  const CheckWithVariableValues &query;
  ArrayRef<PatternToken> atoms;
  OutputSpan range;
  StringRef line;
  std::vector<float> weights;
  float total;
  /// The line's tokens, indexed by the character at which each starts.
  std::vector<StringRef> tokens;
  std::vector<StringRef> words;
  std::vector<EditDistanceRow> rows;
  std::vector<bool> pinned;
};

void addBindings(const CheckWithVariableValues &query, CheckMatch &match) {
  for (auto [atom, text, span] :
       llvm::zip_equal(query.check.atoms, query.texts, match.atoms)) {
    unsigned variable = atom.variable;
    if (atom.type == Type::Capture && !text && span &&
        llvm::none_of(match.bindings, [&](const VariableBinding &binding) {
          return binding.variable == variable;
        }))
      match.bindings.push_back({variable, query.output.text(*span)});
  }
}

} // namespace

std::optional<CheckMatch> fit(const CheckWithVariableValues &query,
                              OutputSpan range, double least) {
  constexpr size_t longestLine = 20'000;
  if (query.check.atoms.empty() || query.output.text(range).trim().empty() ||
      range.size() > longestLine)
    return std::nullopt;
  // Fit the check of a diagnostic only to a line that is a diagnostic. The
  // compiler also quotes the source line, which may hold the check itself.
  const filecheck::Directive &directive = query.check.directive;
  StringRef line = query.output.shown(range);
  if (isMessage(directive.pattern) &&
      (!isMessage(line) || filecheck::hasDirective(line, directive.prefix)))
    return std::nullopt;
  CheckToLineFitter fitter(query, range);
  if (fitter.bestPossible() < least)
    return std::nullopt;
  std::vector<bool> toKeep(query.check.atoms.size());
  CheckMatch match = fitter.run(toKeep);
  if (match.similarity < least)
    return std::nullopt;
  // If the line has gained much text before a word of the check, dropping the
  // word is cheaper than inserting that text. The check would then no longer
  // test the word, so try again with the word kept.
  auto countLost = [](const CheckMatch &it) {
    return llvm::count(it.atoms, std::nullopt);
  };
  bool hasPassedOver = false;
  for (auto [index, atom] : llvm::enumerate(query.check.atoms)) {
    bool isPassedOver =
        findPassedOver(query, match, index, {match.span.begin, range.end})
            .has_value();
    toKeep[index] =
        isPassedOver || (atom.type == Type::Word && match.atoms[index]);
    hasPassedOver |= isPassedOver;
  }
  if (hasPassedOver)
    if (CheckMatch other = fitter.run(toKeep);
        other.distance < match.distance + slack &&
        countLost(other) < countLost(match))
      match = std::move(other);
  reclaimMovedWords(query, match);
  reclaimMovedNumbers(query, match);
  reclaimFields(query, match);
  settleEnds(query, range, match);
  addBindings(query, match);
  return match;
}

} // namespace recheck::edits::mending
