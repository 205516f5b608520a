#include "Outcome.h"

#include "Fingerprint.h"
#include "recheck/report/AssemblyText.h"
#include "recheck/support/Text.h"

namespace recheck::generate::vary {
namespace {

const CompiledFunction *findCompiled(const std::string &name,
                                     const VariantTrialOfRunLine &run) {
  auto found = run.functions.find(name);
  return found == run.functions.end() ? nullptr : &found->second;
}

bool printSame(const std::string &name, const VariantTrialOfRunLine &one,
               const VariantTrialOfRunLine &other) {
  const CompiledFunction *first = findCompiled(name, one);
  const CompiledFunction *second = findCompiled(name, other);
  return first != nullptr && second != nullptr
             ? first->unit.checksSameAs(second->unit)
             : first == second;
}

/// Whether two functions are the same apart from names and attributes. Passes
/// add attributes to a function without changing its code.
bool hasSameCode(IrFunction input, IrFunction output) {
  for (IrFunction *function : {&input, &output}) {
    function->prefix.clear();
    function->attributes.clear();
    for (IrParameter &parameter : function->parameters)
      parameter.attributes.clear();
  }
  return fingerprintOf(input) == fingerprintOf(output);
}

VariantOutcome judgeIr(const IrFunction &variant, const IrFunction &output,
                       const IrFunction &example,
                       const IrFunction &exampleOutput) {
  using enum VariantOutcome;
  bool isReshaped = shapeOf(variant) != shapeOf(output);
  if (hasSameCode(example, exampleOutput))
    return isReshaped ? Transformed : NotTransformed;
  // `shapeOf` ignores flags and constants. If the pass changed only those in
  // the example, count any change of the variant as the same fold.
  if (shapeOf(example) == shapeOf(exampleOutput) && !isReshaped)
    return hasSameCode(variant, output) ? NotTransformed : LikeExample;
  if (!isReshaped)
    return NotTransformed;
  return shapeOf(output) == shapeOf(exampleOutput) ? LikeExample : Transformed;
}

/// The opcodes, sorted. Moves are left out, since they depend on which register
/// an operand arrives in.
std::vector<StringRef> opcodesWithoutMoves(StringRef assembly) {
  std::vector<StringRef> opcodes;
  for (StringRef line : splitLines(assembly))
    if (StringRef opcode = report::findMnemonic(line.trim()).opcode;
        !opcode.empty() && !opcode.contains("mov") && opcode != "mv" &&
        opcode != "mr")
      opcodes.push_back(opcode);
  llvm::sort(opcodes);
  return opcodes;
}

VariantOutcome judgeAssembly(StringRef variant, StringRef example) {
  using enum VariantOutcome;
  std::vector<StringRef> own = opcodesWithoutMoves(variant);
  std::vector<StringRef> expected = opcodesWithoutMoves(example);
  if (own == expected)
    return LikeExample;
  return own.size() > expected.size() ? MoreInstructions : OtherInstructions;
}

} // namespace

VariantOutcome judgeVariant(const IrFunction &variant,
                            const IrFunction &example,
                            const VariantTrialResult &trial) {
  if (auto failure = trial.failures.find(variant.name);
      failure != trial.failures.end())
    return failure->second.code == ErrorCode::ToolFailed
               ? VariantOutcome::Rejected
               : VariantOutcome::Crashes;
  VariantOutcome outcome = VariantOutcome::Removed;
  for (const VariantTrialOfRunLine &run : trial.runs) {
    const CompiledFunction *own = findCompiled(variant.name, run);
    const CompiledFunction *model = findCompiled(example.name, run);
    if (own == nullptr)
      continue;
    outcome = std::max(outcome, VariantOutcome::NotCompared);
    if (model == nullptr)
      continue;
    if (run.printsAssembly)
      outcome =
          std::max(outcome, judgeAssembly(own->unit.body, model->unit.body));
    // Compare IR only for a RUN line that transforms the example, unless none
    // does. A RUN line that leaves the example alone does not test its fold.
    else if (own->ir && model->ir &&
             (!hasSameCode(example, *model->ir) ||
              isTransformed(example, trial) == false))
      outcome =
          std::max(outcome, judgeIr(variant, *own->ir, example, *model->ir));
  }
  return outcome;
}

std::optional<bool> isTransformed(const IrFunction &example,
                                  const VariantTrialResult &trial) {
  std::optional<bool> answer;
  for (const VariantTrialOfRunLine &run : trial.runs)
    if (const CompiledFunction *output = findCompiled(example.name, run);
        output != nullptr && output->ir)
      answer = answer.value_or(false) || !hasSameCode(example, *output->ir);
  return answer;
}

bool foldsCallOf(StringRef callee, const IrFunction &example,
                 const VariantTrialResult &trial) {
  auto countCalls = [&](const IrFunction &function) {
    return llvm::count_if(function.body, [&](const IrStatement &statement) {
      return statement.parse().callee == callee;
    });
  };
  return llvm::any_of(trial.runs, [&](const VariantTrialOfRunLine &run) {
    const CompiledFunction *output = findCompiled(example.name, run);
    return output != nullptr && output->ir &&
           countCalls(*output->ir) < countCalls(example);
  });
}

bool differsBetween(const std::string &function, const VariantTrialResult &one,
                    const VariantTrialResult &other) {
  return !std::ranges::equal(
      one.runs, other.runs,
      [&](const VariantTrialOfRunLine &a, const VariantTrialOfRunLine &b) {
        return printSame(function, a, b);
      });
}

bool hasPrefixesFor(const std::string &function,
                    const VariantTrialResult &trial) {
  return llvm::all_of(trial.runs, [&](const VariantTrialOfRunLine &run) {
    return llvm::any_of(run.prefixes, [&](const std::string &prefix) {
      return llvm::all_of(trial.runs, [&](const VariantTrialOfRunLine &other) {
        return !llvm::is_contained(other.prefixes, prefix) ||
               printSame(function, run, other);
      });
    });
  });
}

} // namespace recheck::generate::vary
