#include "Fingerprint.h"

#include "recheck/languages/ir/IrSyntax.h"
#include "recheck/support/Format.h"
#include "recheck/support/Text.h"

#include "llvm/ADT/StringMap.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/xxhash.h"

namespace recheck::generate::vary {
namespace {

/// Hashes a function by walking from the statements that have an effect to the
/// values that they use. A value is described by a hash of its definition, so
/// names drop out.
class DataflowHasher {
public:
  enum class Detail { Exact, Shape };

  DataflowHasher(const IrFunction &function, Detail detail)
      : function(function), detail(detail) {
    for (const IrStatement &statement : function.body) {
      definitions[statement.result()] = &statement;
      used.insert_range(statement.usedValues());
    }
  }

  std::string run() {
    std::string text =
        detail == Detail::Exact
            ? llvm::join(function.prefix, " ") + function.attributes
            : "";
    for (const IrStatement &statement : function.body)
      if (isRoot(statement))
        text += hashOf(statement);
    // Two equal instructions have one hash. Their number tells a function from
    // one in which a pass such as GVN has merged them.
    return text + fmt::format(" {}", usedDefinitions);
  }

private:
  bool isRoot(const IrStatement &statement) const {
    languages::IrInstruction instruction = statement.parse();
    if (detail == Detail::Shape)
      return instruction.result.empty() && !instruction.opcode.empty() &&
             !instruction.callee.starts_with("@use");
    const OpcodeFacts *operation = findOperation(instruction);
    return !used.contains(instruction.result) || operation == nullptr ||
           !operation->isPure();
  }

  std::string hashOf(const IrStatement &statement) {
    return llvm::utohexstr(llvm::xxh3_64bits(detail == Detail::Exact
                                                 ? describeExactly(statement)
                                                 : describeShape(statement)));
  }

  std::string describeValue(StringRef name) {
    // Add an empty entry before the definition is hashed. That ends the
    // recursion when a `phi` leads back to itself.
    auto [entry, isNew] = described.try_emplace(name);
    if (!isNew)
      return entry->second;
    const IrStatement *definition = definitions.lookup(name);
    usedDefinitions += definition != nullptr ? 1 : 0;
    std::string text =
        definition != nullptr ? hashOf(*definition) : describeLeaf(name);
    return described[name] = text;
  }

  /// Describes a value that no statement defines: a parameter, a block or a
  /// named type. Such values are numbered in the order of first use.
  std::string describeLeaf(StringRef name) {
    if (detail == Detail::Shape)
      return "value";
    auto parameter =
        std::ranges::find(function.parameters, name, &IrParameter::name);
    return fmt::format(
        "%{} {}", leafCount++,
        parameter == function.parameters.end() ? "" : parameter->attributes);
  }

  std::string describeExactly(IrStatement statement) {
    if (statement.text().ends_with(":"))
      return describeValue("%" + StringRef(statement.text()).trim(" :").str());
    // Respell each constant in one form, so that `splat (i8 1)` and
    // `<i8 1, i8 1>` compare equal.
    for (size_t index = 0; index < statement.operandCount(); ++index)
      if (std::optional<IrConstant> constant = statement.constant(index))
        statement.setConstant(index, *constant);
    StringRef rest = languages::withoutIrComment(statement.text());
    if (!statement.result().empty())
      rest = rest.split('=').second;
    std::string text;
    while (!rest.empty()) {
      StringRef token = languages::consumeIrToken(rest);
      text +=
          token.starts_with("%") ? describeValue(token) : token.trim().str();
    }
    return text;
  }

  std::string describeShape(const IrStatement &statement) {
    languages::IrInstruction instruction = statement.parse();
    const OpcodeFacts *operation = findOperation(instruction);
    std::vector<std::string> operands;
    for (StringRef value : statement.usedValues())
      operands.push_back(describeValue(value));
    if (operation == nullptr || !operation->isPure())
      return (instruction.opcode + instruction.callee).str() +
             llvm::join(operands, ",");
    StringRef predicate = instruction.predicate;
    if (operation->order == OpcodeFacts::Order::Commutes)
      llvm::sort(operands);
    // Treat the predicates `gt` and `lt` as equal, and `ge` and `le`, since
    // commuting a compare swaps them.
    return operation->name.str() + replaceAll(predicate, "g", "l") +
           llvm::join(operands, ",");
  }

  const IrFunction &function;
  Detail detail;
  llvm::StringMap<const IrStatement *> definitions;
  llvm::StringSet<> used;
  llvm::StringMap<std::string> described;
  unsigned leafCount = 0;
  unsigned usedDefinitions = 0;
};

} // namespace

std::string fingerprintOf(const IrFunction &function) {
  return DataflowHasher(function, DataflowHasher::Detail::Exact).run();
}

std::string shapeOf(const IrFunction &function) {
  return DataflowHasher(function, DataflowHasher::Detail::Shape).run();
}

} // namespace recheck::generate::vary
