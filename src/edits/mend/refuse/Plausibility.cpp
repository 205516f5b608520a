#include "Refusals.h"

#include "../Tuning.h"

#include "../align/Align.h"
#include "../match/Similarity.h"

#include "recheck/formats/OutputSyntax.h"
#include "recheck/support/Text.h"

namespace recheck::edits::mending {
namespace {

using Type = PatternToken::Type;

/// Judges whether an edited check is still on the line it was written for.
class EditedCheckJudge {
public:
  EditedCheckJudge(const CheckWithOutputMatch &step,
                   const CheckWithVariableValues &query,
                   const LinesBetweenNeighbourChecks &room)
      : step(step), query(query), room(room), output(query.output),
        atoms(step.check->atoms), match(*step.match),
        line(output.trimmedLine(match.line)) {}

  bool run() const {
    // A call that is gone leaves its declaration behind, and the call's check
    // must not move to that declaration.
    if (formats::declaresFunction(output.text(line)) !=
            formats::declaresFunction(step.check->directive.pattern) &&
        losesFirstWord())
      return false;
    if (losesKeyOrValue() && !isSplit())
      return false;
    if (const PatternToken *number = llvm::find_if(
            atoms,
            [](const PatternToken &atom) { return atom.type == Type::Line; });
        number != atoms.end())
      return holds(number - atoms.begin()) ||
             (room.freeLines == 0 && match.similarity >= tuning::fairlySimilar);
    if (match.similarity >= tuning::plainlySimilar || isSplit() ||
        onlyLosesSuffix())
      return true;
    if (room.freeLines == 0)
      return match.similarity >= tuning::similarEnoughAlone;
    if (startsInsideWord(match, output) || losesSymbol())
      return false;
    if (losesFirstWord() && !isMessage(output.text(line)))
      return keepsAllButFirstWord() && keepsOwnWord();
    if (match.similarity >= tuning::fairlySimilar)
      return true;
    return match.similarity >= tuning::somewhatSimilar &&
           (keepsOwnWord() ||
            (room.freeLines == 1 &&
             llvm::any_of(freshText(match, output), isWordChar)));
  }

private:
  /// Whether token `index` has a known text, and the line has exactly that text
  /// in its place.
  bool holds(size_t index) const {
    return match.atoms[index] &&
           query.texts[index] == output.text(*match.atoms[index]);
  }

  size_t firstWord() const {
    return llvm::find_if(atoms,
                         [](const PatternToken &atom) {
                           return atom.type == Type::Word &&
                                  !isNumber(atom.text);
                         }) -
           atoms.begin();
  }

  /// Whether nothing in the match resembles the check's first word, which is
  /// usually the opcode.
  bool losesFirstWord() const {
    size_t index = firstWord();
    if (index == atoms.size() || match.atoms[index])
      return false;
    for (StringRef rest = output.text(match.span); !rest.empty();)
      if (StringRef token = consumeWordOrMark(rest);
          isWordChar(token.front()) && likeness(atoms[index].text, token) > 0)
        return false;
    return true;
  }

  /// Whether only the opcode has changed, as when `call fmax` becomes `jump
  /// fmax`.
  bool keepsAllButFirstWord() const {
    for (size_t index = firstWord() + 1; index < atoms.size(); ++index)
      if (!match.atoms[index] && atoms[index].type != Type::Blank)
        return false;
    return match.span.begin == line.begin && match.span.end == line.end &&
           consistsOf(StringRef(freshText(match, output)).trim(), isWordChar);
  }

  /// Whether the line still has a value that the check uses, or a word of the
  /// check that no other unchecked line nearby has.
  bool keepsOwnWord() const {
    for (auto [index, atom] : llvm::enumerate(atoms))
      if (holds(index) && (atom.hasVariable() ||
                           (atom.text.size() >= 4 && !room.hasWord(atom.text))))
        return true;
    return false;
  }

  /// Whether `key: value` is left with only its key, or gets another key
  /// although an unchecked line still has the old one.
  bool losesKeyOrValue() const {
    const PatternToken *key = keyOf(*step.check);
    if (key == nullptr)
      return false;
    std::optional<OutputSpan> span = match.atoms[key - atoms.begin()];
    return span ? match.span.end <= span->end + 1 : room.hasWord(key->text);
  }

  bool losesSymbol() const {
    for (size_t index = 1; index < atoms.size(); ++index)
      if (atoms[index - 1].text == "@" && atoms[index].type == Type::Word &&
          !match.atoms[index] &&
          !output.text(match.span).contains(atoms[index].text))
        return true;
    return false;
  }

  bool isSplit() const {
    return (match.line > 0 && startsOnLineBefore(output, step)) ||
           (match.line + 1 < output.lineCount() &&
            endsOnLineAfter(output, step));
  }

  /// Whether the line has only lost its last word or so, as when `'A':'ns::A'`
  /// becomes `'A'`.
  bool onlyLosesSuffix() const {
    size_t kept = llvm::find(match.atoms, std::nullopt) - match.atoms.begin();
    return kept > 2 && match.span.end == line.end &&
           freshText(match, output).empty() &&
           llvm::none_of(atoms.drop_front(kept), [](const PatternToken &atom) {
             return atom.type == Type::Blank;
           });
  }

  const CheckWithOutputMatch &step;
  const CheckWithVariableValues &query;
  const LinesBetweenNeighbourChecks &room;
  const IndexedOutput &output;
  ArrayRef<PatternToken> atoms;
  const CheckMatch &match;
  OutputSpan line;
};

} // namespace

bool isConvincing(const CheckWithOutputMatch &step,
                  const CheckWithVariableValues &query,
                  const LinesBetweenNeighbourChecks &room) {
  return EditedCheckJudge(step, query, room).run();
}

bool startsInsideWord(const CheckMatch &match, const IndexedOutput &output) {
  size_t begin = match.span.begin;
  return begin > 0 && match.span.size() > 0 &&
         isWordChar(output.text()[begin - 1]) &&
         isWordChar(output.text()[begin]);
}

std::string freshText(const CheckMatch &match, const IndexedOutput &output) {
  std::string text;
  size_t at = match.span.begin;
  for (std::optional<OutputSpan> span : match.atoms) {
    if (span) {
      text += output.text({at, span->begin});
      at = span->end;
    }
  }
  return text + output.text({at, match.span.end}).str();
}

} // namespace recheck::edits::mending
