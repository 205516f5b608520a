#include "Names.h"

#include "recheck/support/Format.h"
#include "recheck/support/Text.h"
#include "recheck/testfile/NamePool.h"

namespace recheck::formats::mlir {
namespace {

using namespace languages::mlir;

/// A result is named after only the last word of a mnemonic longer than this.
constexpr size_t longestMnemonic = 24;

/// Spells `text` as a FileCheck variable. `c-1_i32` gives `CM1_I32`, and
/// `CompositeExtract` `COMPOSITE_EXTRACT`.
std::string capitalized(StringRef text) {
  std::string name;
  for (auto [index, c] : llvm::enumerate(text)) {
    if (index > 0 && isUpper(c) && isLower(text[index - 1]))
      name += '_';
    bool isSign =
        c == '-' && index + 1 < text.size() && isDigit(text[index + 1]);
    char other = isSign ? 'M' : '_';
    name += isWordChar(c) ? llvm::toUpper(c) : other;
  }
  return name;
}

bool isNumbered(StringRef name, StringRef stem) {
  return name.consume_front(stem) && consistsOf(name, isDigit);
}

/// The variable name to take from a value's `spelling` in the source or in an
/// old check. Empty if that is a mere number, as in `%0`, `%arg1` or `VAL_2`.
std::string nameIn(StringRef spelling) {
  if (spelling.consume_front("$"))
    return isNumbered(spelling, "VAL_") ? "" : spelling.str();
  if (spelling.empty() || isDigit(spelling.front()) ||
      isNumbered(spelling, "arg") || isNumbered(spelling, "bb"))
    return "";
  return capitalized(spelling);
}

std::string nameOfResult(const MlirOperationHead &head) {
  StringRef mnemonic = head.mnemonic();
  if (StringRef value = head.rest.ltrim(" (");
      mnemonic.starts_with_insensitive("const")) {
    StringRef number = value.take_until(isBlank);
    bool isInteger = consistsOf(number.ltrim('-'), isDigit);
    return isInteger ? capitalized("c" + number.str()) : "CST";
  }
  std::string name = capitalized(mnemonic);
  return name.size() > longestMnemonic ? name.substr(name.rfind('_') + 1)
                                       : name;
}

/// The variable name for a block argument that the printer calls `%arg3` or
/// `%7` inside a body: `ITER`, `IV` or `ARG`.
StringRef nameOfArgument(const CapturedName &variable, StringRef row) {
  StringRef mnemonic = readHead(row).mnemonic();
  StringRef before = row.take_front(variable.printed.begin() - row.begin());
  if (before.contains("iter_args(") || before.contains("shared_outs("))
    return "ITER";
  bool isLoop = llvm::is_contained(
      {"for", "forall", "parallel", "loop_nest", "do_loop"}, mnemonic);
  return isLoop ? "IV" : "ARG";
}

std::string usualName(const CapturedName &variable,
                      const MlirFunctionLines &body, bool hasHead) {
  StringRef row = body.rows[variable.row].text;
  StringRef hint = variable.printed.drop_front();
  if (!variable.isResult && variable.printed.starts_with("%") &&
      nameIn(hint).empty())
    return hasHead && variable.row == 0 && !isDigit(hint.front())
               ? hint.upper()
               : nameOfArgument(variable, row).str();
  if (isDigit(hint.front()))
    return nameOfResult(readHead(row));
  // Drop a numeric suffix, as in `%alloc_3`. MLIR's printer adds an arbitrary
  // number to tell values of one name apart.
  auto [stem, number] = hint.rsplit('_');
  return capitalized(consistsOf(number, isDigit) ? stem : hint);
}

} // namespace

void chooseNames(MlirFunctionLines &body,
                 ArrayRef<LinesThatSuggestCaptureNames> nameSources,
                 bool hasHead, const PrefixSet &prefixes) {
  testfile::CaptureNamePool namer(prefixes);
  // If two variables want the same name, the second gets a numeric suffix.
  std::vector<std::string> stems(body.variables.size());
  auto isUnnamed = [](const CapturedName &variable) {
    return variable.name.empty() && variable.printed != entryBlock;
  };
  for (const LinesThatSuggestCaptureNames &nameSource : nameSources) {
    if (nameSource.rows.empty() || llvm::none_of(body.variables, isUnnamed))
      continue;
    for (auto [variable, stem, spelling] : llvm::zip(
             body.variables, stems, findSpellings(body, nameSource, hasHead))) {
      if (!isUnnamed(variable) || !stem.empty())
        continue;
      stem = nameIn(spelling);
      if (!stem.empty() && namer.take(stem))
        variable.name = stem;
    }
  }
  for (auto [variable, stem] : llvm::zip(body.variables, stems))
    if (isUnnamed(variable)) {
      if (stem.empty())
        stem = usualName(variable, body, hasHead);
      if (stem.empty() || isDigit(stem.front()))
        stem.insert(0, "V");
      variable.name = namer.takeNumbered(stem, "_");
    }
}

} // namespace recheck::formats::mlir
