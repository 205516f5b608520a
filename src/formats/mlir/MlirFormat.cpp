// Checks of MLIR, in any dialect.

#include "../common/FunctionWriter.h"
#include "MlirUnits.h"
#include "recheck/formats/Formats.h"
#include "recheck/languages/mlir/Items.h"
#include "recheck/support/Text.h"

namespace recheck::formats {
namespace {

using namespace languages::mlir;
using filecheck::PatternPiece;

/// The checks, with their local variables numbered in order of appearance.
std::string withoutNames(StringRef checks) {
  llvm::StringMap<size_t> numbers;
  std::string result;
  while (!checks.empty())
    if (PatternPiece piece = filecheck::consumePiece(checks);
        piece.isVariable() && !piece.name.starts_with("$"))
      result += fmt::format(
          "[[{}]]",
          numbers.try_emplace(piece.name, numbers.size()).first->second);
    else
      result += piece.whole;
  return result;
}

class MlirCheckWriter final : public FunctionCheckWriter {
public:
  /// Always chooses prefixes so that each RUN line gets its checks exactly
  /// once. MLIR has no update script whose choice would have to be matched.
  MlirCheckWriter(ArrayRef<const GeneratedRunLine *> runs,
                  const SourceWithChecks &context)
      : FunctionCheckWriter(runs, context, {.exactCoverage = true},
                            {.separator = Style::Separator::Between}) {}

  Error write(const CheckSlot &slot, Lines &out) override {
    size_t start = out.size();
    if (Error error = FunctionCheckWriter::write(slot, out))
      return error;
    // Put an empty comment line above the checks of an operation that has no
    // `-LABEL`, since nothing else shows where they start.
    if (start > 0 && out.size() > start && slot.name.starts_with("<") &&
        out[start - 1].has(LineOwner::Role::Unit) &&
        !out[start - 1].owner->prefix.empty() &&
        !out[start - 1].owner->unit.name.starts_with(leadingAliases))
      out.insert(out.begin() + static_cast<ptrdiff_t>(start),
                 separator(out[start - 1].owner->unit.name, slot.indent));
    return Error::success();
  }

private:
  merge::CheckBlockText render(const merge::PrefixTable::Choice &choice,
                               const CheckSlot &slot) override {
    merge::CheckBlockText block{.prefix = choice.prefix().str(),
                                .indent = slot.indent};
    for (StringRef check : splitLines(choice.unit->body))
      block.checks.push_back(check.str());
    return block;
  }
};

class MlirFormat final : public OutputFormat {
public:
  MlirFormat()
      : OutputFormat(
            {.name = "MLIR", .instructions = LanguageOfCheckedCode::IR}) {}

  Expected<OutputUnits> split(const GeneratedRunLine &run,
                              const SourceWithChecks &context,
                              exec::Runner &runner) const override {
    return mlir::findUnits(run, context, runner.sourcePath());
  }

  Expected<std::unique_ptr<CheckWriter>>
  writer(ArrayRef<const GeneratedRunLine *> runs,
         const SourceWithChecks &context, DeparturesFromScript) const override {
    return std::make_unique<MlirCheckWriter>(runs, context);
  }

  std::string unitInLabel(StringRef pattern) const override {
    StringRef symbol = firstSymbolIn(pattern);
    return (symbol.empty() ? pattern : symbol).str();
  }

  bool isFrame(StringRef line) const override {
    return line == splitMarker || isBareModule(readHead(line));
  }

  /// Lets RUN lines share checks that differ only in the names of variables,
  /// since each RUN line has named the values after its own old checks.
  std::optional<OutputUnit> reconcile(const OutputUnit &kept,
                                      const OutputUnit &next,
                                      const SourceWithChecks &) const override {
    if (withoutNames(kept.body) == withoutNames(next.body))
      return kept;
    return std::nullopt;
  }

  /// True if the output has an absolute path, or text beside the module. What a
  /// pass prints beside the module may have addresses, or come in any order. A
  /// path may be that of a temporary file.
  bool needsTrial(const GeneratedRunLine &run) const override {
    StringRef output = run.output->text;
    return output.contains("\"/") ||
           llvm::any_of(splitLines(output), [&](StringRef line) {
             return !line.empty() && aliasDefinedBy(line).empty() &&
                    !isFrame(line) &&
                    !startsWithAny(line, {" ", "}", "module "});
           });
  }
};

} // namespace

const OutputFormat &mlirOperations() {
  static const MlirFormat format;
  return format;
}

bool isMlir(StringRef output) {
  while (!output.empty()) {
    StringRef line = consumeLine(output).rtrim();
    if (line.empty() || isBlank(line.front()) || !line.ends_with("{"))
      continue;
    MlirOperationHead head = readHead(line);
    // Outside a module, a line counts as MLIR only if its operation has a
    // dialect, and has a symbol or the generic form. Otherwise the line could
    // be C.
    bool hasDialect = head.operation.contains('.');
    if (head.isModule()
            ? hasDialect || isBareModule(head) ||
                  head.rest.starts_with(" attributes {") || !head.symbol.empty()
            : hasDialect && (head.isGeneric || !head.symbol.empty()))
      return true;
  }
  return false;
}

} // namespace recheck::formats
