// Variants in which an intermediate value has one more use.

#include "Variants.h"
#include "recheck/support/Format.h"

namespace recheck::generate::vary {
namespace {

/// At most this many intermediate values get an extra use, since no fold
/// matches a larger expression.
constexpr size_t mostIntermediates = 8;

/// A value that one instruction defines and another computes with.
struct IntermediateValue {
  size_t index;
  std::string name;
  IrType type;
};

/// The values that feed a computation, and that have no extra use yet.
std::vector<IntermediateValue> findIntermediates(const IrFunction &function) {
  llvm::StringSet<> feeds;
  llvm::StringSet<> escapes;
  for (const IrStatement &user : function.body)
    if (user.parse().callee.starts_with("@use"))
      escapes.insert_range(user.usedValues());
    else if (user.parse().opcode != "ret")
      feeds.insert_range(user.usedValues());
  std::vector<IntermediateValue> found;
  for (auto [index, statement] : llvm::enumerate(function.body))
    if (std::optional<IrType> type = statement.resultType();
        type && feeds.contains(statement.result()) &&
        !escapes.contains(statement.result()) &&
        statement.parse().opcode != "invoke")
      found.push_back({index, statement.result(), *type});
  return ArrayRef(found).take_back(mostIntermediates).vec();
}

class ExtraUseAdder {
public:
  /// If a `use` function must be declared for `mainType`, it is called `@use`
  /// if that name is free. Other types get names such as `@use_i8`.
  ExtraUseAdder(const ExampleFunction &example, IrType mainType)
      : example(example), mainType(std::move(mainType)) {}

  void add(const IntermediateValue &value, FunctionVariant &variant) const {
    std::vector<IrStatement> &body = variant.function.body;
    // In a backend test, use the value in a store. A call would fill the
    // assembly with spills.
    IrStatement use(
        example.isForBackend
            ? fmt::format("  store {} {}, {} {}", value.type.str(), value.name,
                          pointerType().str(),
                          variant.function.addParameter(pointerType(), "%p"))
            : fmt::format("  call void {}({} {})",
                          useFunctionFor(value.type, variant), value.type.str(),
                          value.name));
    auto definition = std::ranges::find(body, value.name, &IrStatement::result);
    body.insert(std::find_if(definition + 1, body.end(),
                             [](const IrStatement &next) {
                               return next.parse().opcode != "phi";
                             }),
                std::move(use));
  }

private:
  /// The pointer type for an added store: that of the example's first pointer
  /// parameter, since a GPU may lack stores to other address spaces.
  IrType pointerType() const {
    for (const IrParameter &parameter : example.function.parameters)
      if (parameter.type.element.starts_with("ptr"))
        return {parameter.type.element};
    return {"ptr"};
  }

  std::string useFunctionFor(const IrType &type,
                             FunctionVariant &variant) const {
    if (std::string known = example.useFunctions.lookup(type.str());
        !known.empty())
      return known;
    std::string name = type == mainType && !example.symbols.contains("@use")
                           ? "@use"
                           : "@use_" + type.mangled();
    while (example.symbols.contains(name))
      name += "_value";
    variant.declarations.push_back(
        fmt::format("declare void {}({})", name, type.str()));
    return name;
  }

  const ExampleFunction &example;
  IrType mainType;
};

} // namespace

Variants addExtraUses(const ExampleFunction &example) {
  std::vector<IntermediateValue> values = findIntermediates(example.function);
  if (values.empty())
    return {};
  ExtraUseAdder adder(example, values.front().type);
  Variants variants;
  for (const IntermediateValue &value : values) {
    variants.push_back(example.startVariant(
        "multiuse_" + example.function.labelOf(value.index),
        value.name + " has an extra use."));
    adder.add(value, variants.back());
  }
  if (values.size() > 1) {
    variants.push_back(example.startVariant(
        "multiuse_all", "Each intermediate value has an extra use."));
    for (const IntermediateValue &value : values)
      adder.add(value, variants.back());
  }
  return variants;
}

} // namespace recheck::generate::vary
