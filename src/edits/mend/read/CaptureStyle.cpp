#include "CaptureStyle.h"

#include "recheck/support/Format.h"
#include "recheck/support/Text.h"

#include "llvm/ADT/StringExtras.h"

namespace recheck::edits::mending {
namespace {

using Type = PatternToken::Type;

StringRef regexOf(const CheckVariable &variable) {
  StringRef definition = variable.definition;
  return filecheck::consumePiece(definition).body;
}

/// The character, such as `%`, that starts a variable's values. It may stand
/// before the capture, as in `%[[X:.*]]`, or inside, as in `[[X:%.*]]`.
char sigilOf(const CheckVariable &variable) {
  if (variable.sigil || variable.definition.empty())
    return variable.sigil;
  StringRef regex = regexOf(variable);
  return !regex.empty() && isSigil(regex.front()) && regex.front() != '^'
             ? regex.front()
             : '\0';
}

} // namespace

std::string regexFor(StringRef operand) {
  StringRef stem = operand.rtrim("0123456789");
  if (stem.size() < operand.size() && !stem.contains('.') && stem.size() <= 3)
    return replaceAll(replaceAll(stem, "$", "\\$"), "^", "\\^") + "[0-9]+";
  return (isSigil(operand.front()) && operand.front() != '^'
              ? operand.take_front()
              : "")
             .str() +
         "[^ ,()]+";
}

CaptureStyle::CaptureStyle(const TokenizedCheckList &checkList) {
  for (const TokenizedCheck &check : checkList.checks) {
    count(check.atoms, checkList);
    if (check.directive.pattern.count('/') >= 2)
      patternsWithPaths.push_back(check.directive.pattern);
  }
  for (SigilUsageCounts &usage : llvm::make_second_range(usages))
    llvm::stable_sort(usage.models, [](const auto &a, const auto &b) {
      return a.second > b.second;
    });
}

void CaptureStyle::count(ArrayRef<PatternToken> atoms,
                         const TokenizedCheckList &checkList) {
  for (auto [index, atom] : llvm::enumerate(atoms)) {
    if (atom.type == Type::Capture) {
      const CheckVariable &variable = checkList.variables[atom.variable];
      SigilUsageCounts &usage = usages[sigilOf(variable)];
      ++usage.captured;
      if (!atom.defines)
        continue;
      auto model = llvm::find_if(usage.models, [&](const auto &known) {
        return known.first->wildcard == variable.wildcard;
      });
      if (model == usage.models.end())
        usage.models.emplace_back(&variable, 1);
      else
        ++model->second;
    }
    if (index == 0 || atom.type == Type::Capture)
      continue;
    const PatternToken &before = atoms[index - 1];
    if (atom.type == Type::Regex && before.text == "0x")
      address = ("0x" + atom.spelling).str();
    if (before.type != Type::Mark || !isSigil(before.text.front()))
      continue;
    SigilUsageCounts &usage = usages[before.text.front()];
    if (atom.type == Type::Regex)
      ++usage.matched;
    else if (atom.type == Type::Word)
      ++(consistsOf(atom.text, isDigit) ? usage.numbered : usage.named);
  }
}

bool CaptureStyle::captures(char sigil) const {
  auto found = usages.find(sigil);
  return found != usages.end() &&
         found->second.captured > found->second.named + found->second.numbered;
}

bool CaptureStyle::spellsNumbers(char sigil) const {
  auto found = usages.find(sigil);
  return found != usages.end() &&
         found->second.numbered >
             found->second.captured + found->second.matched;
}

std::string CaptureStyle::capture(StringRef name, StringRef operand,
                                  bool exactly) const {
  auto found = usages.find(isSigil(operand.front()) ? operand.front() : '\0');
  if (found != usages.end()) {
    for (const CheckVariable *model :
         llvm::make_first_range(found->second.models)) {
      StringRef lead = operand.take_front(model->sigil ? 1 : 0);
      StringRef value = operand.drop_front(lead.size());
      if (!model->wildcard->matchesAll(value) ||
          (model->format && model->format->radix != 10))
        continue;
      if (model->format)
        return fmt::format("{}[[#{}:]]", lead, name);
      bool greedy = model->wildcard->matchesAll((value + ", x").str());
      return fmt::format("{}[[{}:{}]]", lead, name,
                         exactly && greedy ? regexFor(value)
                                           : regexOf(*model).str());
    }
  }
  bool isResult = !exactly && operand.front() == '%';
  return fmt::format("[[{}:{}]]", name, isResult ? "%.*" : regexFor(operand));
}

bool CaptureStyle::spellsOut(StringRef folders) const {
  return folders.empty() ||
         llvm::any_of(patternsWithPaths, [&](StringRef pattern) {
           return pattern.contains(folders);
         });
}

} // namespace recheck::edits::mending
