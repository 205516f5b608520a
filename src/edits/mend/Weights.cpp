#include "Weights.h"

#include "recheck/support/Text.h"

#include "llvm/ADT/StringExtras.h"

namespace recheck::edits::mending {
namespace {

using Type = Atom::Type;

/// `#define` says nothing in a list of macros.
bool isEverywhere(StringRef word, const IndexedOutput &output) {
  size_t lines = output.linesWith(word).size();
  return lines > 20 && 2 * lines > output.lineCount();
}

float weightOfPlaceholder(const Atom &atom, bool hasValue) {
  // A line number says which of many like messages is meant.
  if (atom.type == Type::Line)
    return 4;
  if (atom.isAnchor())
    return 3;
  if (hasValue)
    return 1.5F;
  return atom.type == Type::Capture ? 0.6F : 0.3F;
}

} // namespace

float weightOf(StringRef token) {
  if (isWordChar(token.front()))
    return 0.7F + 0.1F * static_cast<float>(std::min<size_t>(token.size(), 16));
  return isBlank(token.front()) ? 0.05F : 0.2F;
}

std::vector<float> weightsOf(const Query &query) {
  std::vector<float> weights;
  bool isFirstWord = true;
  bool inSymbol = false;
  for (auto [atom, text] : llvm::zip_equal(query.check.atoms, query.texts)) {
    float weight = atom.isLiteral()
                       ? weightOf(atom.text)
                       : weightOfPlaceholder(atom, text.has_value());
    if (atom.type == Type::Word) {
      // The first word tends to say what is done, and an `@name` to whom.
      if (!isNumber(atom.text) && std::exchange(isFirstWord, false))
        weight += 0.8F;
      if (inSymbol)
        weight *= 1.5F;
      if (isEverywhere(atom.text, query.output))
        weight *= 0.3F;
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
  // Also two registers, or two types such as `i8` and `i64`.
  StringRef stem = a.rtrim("0123456789");
  if ((isNumber(a) && isNumber(b)) ||
      (stem.size() <= 2 && stem == b.rtrim("0123456789")))
    return 0.45F + 0.2F * share;
  return (same >= 3 && share >= 0.3F) || (same == 2 && share >= 0.6F)
             ? 0.85F * share
             : 0;
}

} // namespace recheck::edits::mending
