#include "recheck/lit/VerifyCalls.h"

#include "recheck/support/Text.h"

namespace recheck::lit {
namespace {

void addCommaSeparated(StringRef list, std::vector<std::string> &values) {
  for (StringRef value : llvm::split(list, ','))
    if (!llvm::is_contained(values, value))
      values.push_back(value.str());
}

std::optional<VerifyCall> readVerifyOptions(const Command &command) {
  constexpr StringLiteral allSeverities = "error,warning,remark,note";
  bool isClang = command.role == "clang" || command.name().contains("clang");
  VerifyCall call;
  for (StringRef word : llvm::drop_begin(command.words)) {
    auto [option, value] = word.split('=');
    if (option.ltrim('-') == "verify-diagnostics" && value != "none") {
      call.verifier = VerifierKind::Mlir;
      call.prefixes = {"expected"};
      if (value == "only-expected")
        addCommaSeparated(allSeverities, call.ignoredSeverities);
    } else if (isClang && option == "-verify") {
      addCommaSeparated(value.empty() ? "expected" : value, call.prefixes);
    } else if (isClang && option == "-verify-ignore-unexpected") {
      addCommaSeparated(value.empty() ? StringRef(allSeverities) : value,
                        call.ignoredSeverities);
    }
  }
  return call.prefixes.empty() ? std::nullopt : std::optional(call);
}

} // namespace

std::vector<VerifyCall> findVerifyCalls(const RunPlan &plan) {
  std::vector<VerifyCall> calls;
  for (auto [index, step] : llvm::enumerate(plan.steps))
    for (auto [position, command] : llvm::enumerate(step.pipeline.commands)) {
      if (step.hypothetical || command.expect != Command::Expect::Success)
        continue;
      if (std::optional<VerifyCall> call = readVerifyOptions(command)) {
        call->step = index;
        call->command = position;
        calls.push_back(std::move(*call));
        break;
      }
    }
  return calls;
}

} // namespace recheck::lit
