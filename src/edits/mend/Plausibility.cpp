#include "Plausibility.h"

#include "Weights.h"
#include "WholeLines.h"

#include "recheck/formats/OutputSyntax.h"
#include "recheck/support/Text.h"

namespace recheck::edits::mending {
namespace {

using Type = Atom::Type;

/// The similarities that a line needs: by itself, without a word of its own,
/// with one, and as the only line that is left.
constexpr double plainlySimilar = 0.8;
constexpr double fairlySimilar = 0.65;
constexpr double somewhatSimilar = 0.48;
constexpr double leastSimilar = 0.42;

class Judge {
public:
  Judge(const Step &step, const Query &query, const Room &room)
      : step(step), query(query), room(room), output(query.output),
        atoms(step.check->atoms), match(*step.match),
        line(output.trimmedLine(match.line)) {}

  bool run() const {
    // A call that is gone leaves its declaration behind.
    if (formats::declaresFunction(output.text(line)) !=
            formats::declaresFunction(step.check->directive.pattern) &&
        losesFirstWord())
      return false;
    if (const Atom *number = llvm::find_if(
            atoms, [](const Atom &atom) { return atom.type == Type::Line; });
        number != atoms.end())
      return holds(number - atoms.begin()) ||
             (room.freeLines == 0 && match.similarity >= fairlySimilar);
    if (match.similarity >= plainlySimilar || isSplit() || onlyLosesSuffix())
      return true;
    if (room.freeLines == 0)
      return match.similarity >= leastSimilar;
    if (startsInsideWord() || losesSymbol())
      return false;
    if (losesFirstWord() && !isMessage(output.text(line)))
      return keepsAllButFirstWord() && keepsOwnWord();
    if (match.similarity >= fairlySimilar)
      return true;
    return match.similarity >= somewhatSimilar &&
           (keepsOwnWord() ||
            (room.freeLines == 1 &&
             llvm::any_of(freshText(match, output), isWordChar)));
  }

private:
  /// Whether atom `index` stands for text, and finds just that.
  bool holds(size_t index) const {
    return match.atoms[index] &&
           query.texts[index] == output.text(*match.atoms[index]);
  }

  size_t firstWord() const {
    return llvm::find_if(atoms,
                         [](const Atom &atom) {
                           return atom.type == Type::Word &&
                                  !isNumber(atom.text);
                         }) -
           atoms.begin();
  }

  /// Whether nothing in the line is like the word that says what is done.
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

  /// As when `call fmax` becomes `jump fmax`.
  bool keepsAllButFirstWord() const {
    for (size_t index = firstWord() + 1; index < atoms.size(); ++index)
      if (!match.atoms[index] && atoms[index].type != Type::Blank)
        return false;
    return match.span.begin == line.begin && match.span.end == line.end &&
           consistsOf(StringRef(freshText(match, output)).trim(), isWordChar);
  }

  /// Whether a value that the check uses, or a word that no free line has,
  /// holds.
  bool keepsOwnWord() const {
    for (auto [index, atom] : llvm::enumerate(atoms))
      if (holds(index) && (atom.hasVariable() ||
                           (atom.text.size() >= 4 && !room.hasWord(atom.text))))
        return true;
    return false;
  }

  bool losesSymbol() const {
    for (size_t index = 1; index < atoms.size(); ++index)
      if (atoms[index - 1].text == "@" && atoms[index].type == Type::Word &&
          !match.atoms[index] &&
          !output.text(match.span).contains(atoms[index].text))
        return true;
    return false;
  }

  /// As `bl` does in `.globl`.
  bool startsInsideWord() const {
    return match.span.begin > line.begin &&
           isWordChar(output.text()[match.span.begin - 1]) &&
           isWordChar(output.text()[match.span.begin]);
  }

  bool isSplit() const {
    return (match.line > 0 && startsOnLineBefore(output, step)) ||
           (match.line + 1 < output.lineCount() &&
            endsOnLineAfter(output, step));
  }

  /// As when `'A':'ns::A'` becomes `'A'`, and the line ends there.
  bool onlyLosesSuffix() const {
    size_t kept = llvm::find(match.atoms, std::nullopt) - match.atoms.begin();
    return kept > 2 && match.span.end == line.end &&
           freshText(match, output).empty() &&
           llvm::none_of(atoms.drop_front(kept), [](const Atom &atom) {
             return atom.type == Type::Blank;
           });
  }

  const Step &step;
  const Query &query;
  const Room &room;
  const IndexedOutput &output;
  ArrayRef<Atom> atoms;
  const Match &match;
  Span line;
};

} // namespace

bool isConvincing(const Step &step, const Query &query, const Room &room) {
  return Judge(step, query, room).run();
}

std::string freshText(const Match &match, const IndexedOutput &output) {
  std::string text;
  size_t at = match.span.begin;
  for (std::optional<Span> span : match.atoms) {
    if (span) {
      text += output.text({at, span->begin});
      at = span->end;
    }
  }
  return text + output.text({at, match.span.end}).str();
}

} // namespace recheck::edits::mending
