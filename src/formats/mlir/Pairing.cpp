// Pairs lines of MLIR output with lines of the old checks or the source, so
// that values can take their names from there. The surest ways to pair come
// first.

#include "Locations.h"
#include "NameSources.h"
#include "recheck/support/Diff.h"
#include "recheck/support/Format.h"
#include "recheck/support/Text.h"

#include <list>

namespace recheck::formats::mlir {
namespace {

using namespace languages::mlir;

constexpr size_t all = SIZE_MAX;
/// How many lines of the same shape are tried as the partner of one line. The
/// limit keeps the search linear in a function of many alike operations.
constexpr size_t mostCandidates = 64;
/// Stands for the name of an MLIR value that an old check does not name, as in
/// `%{{.*}}`.
constexpr StringLiteral anyValue = "_";

/// A line of MLIR without what the printer is free to choose: blanks, and the
/// names of values.
struct NormalizedMlirLine {
  /// The text without blanks, and with only the sigil of each name.
  std::string shape;
  /// The operation without its dialect, or the sigil of a block or alias.
  StringRef operation;
  /// The names of the line's values and blocks, or of the alias that it
  /// defines.
  llvm::SmallVector<StringRef, 8> names;
  size_t results = 0;
  bool isPrinted = false;
};

NormalizedMlirLine sketch(StringRef text) {
  NormalizedMlirLine row;
  MlirOperationHead head = readHead(text);
  StringRef alias = aliasDefinedBy(text);
  row.operation =
      head.operation.empty() ? text.ltrim().take_front() : head.mnemonic();
  const char *copied = text.begin();
  auto copyUpTo = [&](const char *end) {
    std::copy_if(copied, end, std::back_inserter(row.shape),
                 std::not_fn(isBlank));
  };
  for (StringRef mention : findMentions(text)) {
    copyUpTo(mention.begin() + 1);
    copied = mention.end();
    if (alias.empty() ? isAlias(mention) : mention.begin() != alias.begin())
      continue;
    row.names.push_back(mention.drop_front());
    if (!alias.empty() ||
        (!head.results.empty() && mention.end() <= head.results.end()))
      ++row.results;
  }
  copyUpTo(text.end());
  return row;
}

/// Whether FileCheck could match the pattern `part` in the line `whole`: the
/// pieces between its wildcards all occur there, in order.
bool isPartOf(StringRef part, StringRef whole) {
  for (StringRef text : llvm::split(part, wildcard)) {
    size_t at = whole.find(text);
    if (at == StringRef::npos)
      return false;
    whole = whole.drop_front(at + text.size());
  }
  return true;
}

/// Whether `name` spells out the value of a constant, as `C4` and `%zero` do.
/// Unlike `SIZE`, such a name must not be reused for a different constant.
bool spellsNumber(StringRef name) {
  return llvm::any_of(name, isDigit) ||
         llvm::is_contained({"$true", "$false", "$zero", "$one"}, name.lower());
}

class MlirLinePairer {
public:
  MlirLinePairer(const MlirFunctionLines &body,
                 const LinesThatSuggestCaptureNames &nameSource)
      : body(body), isFromChecks(nameSource.isFromChecks),
        matcher(nameSource.rows.size(), body.rows.size()),
        spellings(body.variables.size()) {
    for (const MlirOutputLine &row : body.rows)
      printed.emplace_back(sketch(row.text)).isPrinted = true;
    for (const std::string &row : nameSource.rows)
      written.push_back(sketch(row));
    // From old checks, take only the names of FileCheck variables, which start
    // with `$` here. A literal name such as `%0` came from the printer, and may
    // have changed.
    if (isFromChecks)
      for (NormalizedMlirLine &row : written)
        for (StringRef &name : row.names)
          name = name.starts_with("$") ? name : StringRef(anyValue);
  }

  std::vector<StringRef> run(bool hasHead) {
    if (hasHead && !printed.empty() && !written.empty())
      pair(0, 0, printed[0].names.size() == written[0].names.size() ? all : 0);
    pairEqualRows();
    pairInOrder(
        [](const NormalizedMlirLine &row) { return StringRef(row.shape); });
    if (isFromChecks)
      pairPartialRows();
    pairByOperation();
    // Also take names from the uses of variables. An old check may use a
    // variable for an argument although no check defines it at the argument's
    // own place.
    if (isFromChecks)
      for (auto [row, count] : trusted)
        takeNames(row, count, /*fromUses=*/true);
    return std::move(spellings);
  }

private:
  bool isPaired(const NormalizedMlirLine &row) const {
    return (row.isPrinted ? matcher.partnerOfNew(&row - printed.data())
                          : matcher.partnerOfOld(&row - written.data())) !=
           MultiPassItemPairer::unpaired;
  }

  /// Pairs a line of the output with a line of the old checks or the source.
  /// The first `count` names in both lines mean the same values.
  void pair(size_t row, size_t other, size_t count) {
    matcher.pair(other, row);
    trusted.emplace_back(row, count);
    takeNames(row, count, /*fromUses=*/false);
  }

  void takeNames(size_t row, size_t count, bool fromUses) {
    for (auto [variable, name] :
         llvm::zip(ArrayRef(body.rows[row].variables).take_front(count),
                   written[matcher.partnerOfNew(row)].names))
      if ((fromUses ? !body.variables[variable].isResult
                    : body.variables[variable].row == row) &&
          spellings[variable].empty() && name != anyValue)
        spellings[variable] = name;
  }

  /// For two paired lines that may differ, how many of their leading names can
  /// be taken to mean the same values.
  static size_t countAlike(const NormalizedMlirLine &row,
                           const NormalizedMlirLine &other) {
    if (row.names.size() == other.names.size())
      return row.names.size();
    auto end = std::ranges::mismatch(row.shape, other.shape).in1;
    size_t common = std::count_if(row.shape.begin(), end,
                                  [](char c) { return c == '%' || c == '^'; });
    return std::max(common, row.results == other.results ? row.results : 0);
  }

  bool hasSameOperands(size_t row, const NormalizedMlirLine &other) const {
    for (auto [variable, name] :
         llvm::zip(body.rows[row].variables, other.names))
      if (!spellings[variable].empty() && name != anyValue &&
          name != spellings[variable])
        return false;
    return true;
  }

  /// Pairs lines that have the same shape and operands. They may be in any
  /// order, since constants move.
  void pairEqualRows() {
    llvm::StringMap<std::list<size_t>> byShape;
    for (auto [index, other] : llvm::enumerate(written))
      if (!isPaired(other) && !other.names.empty())
        byShape[other.shape].push_back(index);
    for (auto [index, row] : llvm::enumerate(printed)) {
      if (isPaired(row))
        continue;
      std::list<size_t> &alike = byShape[row.shape];
      auto end = std::next(alike.begin(), static_cast<ptrdiff_t>(std::min(
                                              alike.size(), mostCandidates)));
      auto found = std::find_if(alike.begin(), end, [&](size_t other) {
        return hasSameOperands(index, written[other]);
      });
      if (found == end)
        continue;
      pair(index, *found, all);
      alike.erase(found);
    }
  }

  /// Pairs output lines with written lines that have the same key, in order and
  /// in the gaps between the existing pairs. A line with an empty key is not
  /// paired.
  void pairInOrder(function_ref<StringRef(const NormalizedMlirLine &)> keyOf) {
    auto keyIn = [&](ArrayRef<NormalizedMlirLine> rows) {
      return [&keyOf, rows](size_t index) {
        return rows[index].names.empty() ? "" : keyOf(rows[index]).str();
      };
    };
    for (auto [other, row] :
         matcher.findInOrder(keyIn(written), keyIn(printed)))
      pair(row, other, countAlike(printed[row], written[other]));
  }

  /// Pairs each check that covers only part of a line with the line that
  /// FileCheck would match: after the previous match, or for a `-DAG` before
  /// it.
  void pairPartialRows() {
    size_t start = 0;
    for (auto [index, other] : llvm::enumerate(written)) {
      for (size_t step = 0;
           step < printed.size() && !other.names.empty() && !isPaired(other);
           ++step)
        if (size_t row = (start + step) % printed.size();
            !isPaired(printed[row]) &&
            isPartOf(other.shape, printed[row].shape))
          pair(row, index, countAlike(printed[row], other));
      if (isPaired(other))
        start = matcher.partnerOfOld(index) + 1;
    }
  }

  /// Pairs the remaining lines by operation alone. With names from the source,
  /// it skips an operation whose count a pass has changed, since the source
  /// says little about those.
  void pairByOperation() {
    llvm::StringMap<int> surplus;
    for (const NormalizedMlirLine &row : printed)
      surplus[row.operation] += !isPaired(row) ? 1 : 0;
    for (const NormalizedMlirLine &row : written)
      surplus[row.operation] -= !isPaired(row) ? 1 : 0;
    for (NormalizedMlirLine &row : written)
      if (row.operation.starts_with_insensitive("const") && row.results == 1 &&
          (!isFromChecks || spellsNumber(row.names.front())))
        row.operation = "";
    pairInOrder([&](const NormalizedMlirLine &row) {
      return isFromChecks || surplus[row.operation] == 0 ? row.operation : "";
    });
  }

  const MlirFunctionLines &body;
  bool isFromChecks;
  std::vector<NormalizedMlirLine> printed;
  std::vector<NormalizedMlirLine> written;
  /// Each paired line of output, and how many of its leading names are paired
  /// too.
  std::vector<std::pair<size_t, size_t>> trusted;
  MultiPassItemPairer matcher;
  std::vector<StringRef> spellings;
};

} // namespace

std::vector<StringRef>
findSpellings(const MlirFunctionLines &body,
              const LinesThatSuggestCaptureNames &nameSource, bool hasHead) {
  return MlirLinePairer(body, nameSource).run(hasHead && nameSource.hasHead);
}

} // namespace recheck::formats::mlir
