#include "Similarity.h"

#include "../Tuning.h"

#include "recheck/support/Text.h"

#include "llvm/ADT/StringExtras.h"

namespace recheck::edits::mending {
namespace {

using Type = PatternToken::Type;

/// Whether most lines of the output have `word`, as `#define` in a list of
/// macros. It then does not tell lines apart.
bool isEverywhere(StringRef word, const IndexedOutput &output) {
  size_t lines = output.linesWith(word).size();
  return lines > 20 && 2 * lines > output.lineCount();
}

float weightOfPlaceholder(const PatternToken &atom, bool hasValue) {
  if (atom.type == Type::Line)
    return tuning::lineNumberWeight;
  if (atom.isAnchor())
    return tuning::anchorWeight;
  if (hasValue)
    return tuning::useWeight;
  return atom.type == Type::Capture ? tuning::definitionWeight
                                    : tuning::regexWeight;
}

} // namespace

float weightOf(StringRef token) {
  if (isWordChar(token.front()))
    return tuning::wordWeight +
           tuning::weightPerLetter *
               static_cast<float>(std::min<size_t>(token.size(), 16));
  return isBlank(token.front()) ? tuning::blankWeight : tuning::markWeight;
}

const PatternToken *keyOf(const TokenizedCheck &check) {
  ArrayRef<PatternToken> field =
      ArrayRef(check.atoms).take_until([](const PatternToken &atom) {
        return atom.type == Type::Blank;
      });
  if (field.size() < 2 || field.size() == check.atoms.size() ||
      field.back().text != ":" || isMessage(check.directive.pattern))
    return nullptr;
  const PatternToken &key = field.drop_back().back();
  return key.type == Type::Word && !isNumber(key.text) ? &key : nullptr;
}

std::vector<float> weightsOf(const CheckWithVariableValues &query) {
  std::vector<float> weights;
  bool isFirstWord = true;
  bool inSymbol = false;
  for (auto [atom, text] : llvm::zip_equal(query.check.atoms, query.texts)) {
    float weight = atom.isLiteral()
                       ? weightOf(atom.text)
                       : weightOfPlaceholder(atom, text.has_value());
    if (atom.type == Type::Word) {
      if (!isNumber(atom.text) && std::exchange(isFirstWord, false))
        weight += tuning::firstWordBonus;
      if (inSymbol)
        weight *= tuning::symbolFactor;
      if (&atom == keyOf(query.check))
        weight *= tuning::keyFactor;
      if (isEverywhere(atom.text, query.output))
        weight *= tuning::commonWordFactor;
    } else {
      inSymbol = atom.text == "@" || (inSymbol && atom.text == ".");
    }
    weights.push_back(weight);
  }
  return weights;
}

bool isNumber(StringRef word) {
  return isDigit(word.front()) ||
         (word.size() % 2 == 0 && consistsOf(word, llvm::isHexDigit));
}

float likeness(StringRef a, StringRef b) {
  a = a.trim('_');
  b = b.trim('_');
  size_t shorter = std::min(a.size(), b.size());
  if (shorter == 0 || (llvm::toLower(a.front()) != llvm::toLower(b.front()) &&
                       a.back() != b.back() && !(isNumber(a) && isNumber(b))))
    return 0;
  size_t same = 0;
  while (same < shorter && llvm::toLower(a[same]) == llvm::toLower(b[same]))
    ++same;
  for (size_t back = 1;
       same < shorter && a[a.size() - back] == b[b.size() - back]; ++back)
    ++same;
  float share = static_cast<float>(same) /
                static_cast<float>(std::max(a.size(), b.size()));
  // Any two numbers count as about half alike. So do two registers such as `r1`
  // and `r2`, and two types such as `i8` and `i64`.
  StringRef stem = a.rtrim("0123456789");
  if ((isNumber(a) && isNumber(b)) ||
      (stem.size() <= 2 && stem == b.rtrim("0123456789")))
    return tuning::likenessOfNumbers + tuning::likenessPerSharedDigit * share;
  return (same >= 3 && share >= tuning::leastShareOfThree) ||
                 (same == 2 && share >= tuning::leastShareOfTwo)
             ? tuning::mostLikeness * share
             : 0;
}

} // namespace recheck::edits::mending
