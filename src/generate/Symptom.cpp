#include "Symptom.h"

#include "recheck/engine/Baseline.h"
#include "recheck/support/Text.h"

#include "llvm/Support/Path.h"

namespace recheck::generate {
namespace {

/// The line in which a tool says why it gave up; empty if there is none.
StringRef fatalMessageOf(const PipelineResult &result) {
  for (StringRef line : splitLines(result.errors))
    for (StringRef start : {"Assertion", "LLVM ERROR", "UNREACHABLE executed"})
      if (size_t at = line.find(start); at != StringRef::npos)
        return line.substr(at).rtrim();
  return "";
}

/// A text that identifies a tool's crash; empty if the tool has not crashed.
/// Names, types and addresses are left out, since they change while the module
/// shrinks.
std::string signatureOf(const PipelineResult &result) {
  StringRef message = fatalMessageOf(result);
  ExitStatus status = result.statuses.front();
  if (status.signal == 0 && (message.empty() || status.succeeded()))
    return "";
  std::string signature = status.describe();
  for (StringRef word : llvm::split(message, ' '))
    if (!message.starts_with("LLVM ERROR") || word.contains("llvm.") ||
        word.find_first_of("0123456789%@") == StringRef::npos)
      signature += " " + word.str();
  StringRef pass = StringRef(result.errors).rsplit("Running pass ").second;
  return signature + " in " + pass.split('\n').first.split(" on ").first.str();
}

/// Runs `call` on `module` and describes its crash. Nothing if it does not
/// crash.
Expected<std::optional<ReductionSymptom>>
findCrash(const ToolCall &call, StringRef module,
          const CompilersForNewTest &compilers) {
  Expected<PipelineResult> result = compilers.attempt(call, module);
  if (!result)
    return result.takeError();
  ReductionSymptom symptom{.call = call,
                           .crash = signatureOf(*result),
                           .message =
                               fatalMessageOf(*result).take_front(200).str()};
  if (symptom.crash.empty())
    return std::nullopt;
  if (symptom.message.empty())
    symptom.message = symptom.crash;
  return symptom;
}

/// The recipe's calls, with the programs that `toolchain` finds.
Expected<std::vector<ToolCall>> callsWith(exec::Toolchain &toolchain,
                                          const RunLineRecipe &recipe) {
  std::vector<ToolCall> calls = recipe.calls();
  for (ToolCall &call : calls)
    if (Error error =
            toolchain.find(std::string(call.front())).moveInto(call.front()))
      return error;
  return calls;
}

/// The signatures and instructions in IR or assembly. A difference elsewhere,
/// as in a directive, would not show in a test's checks.
std::string codeOfFunctions(StringRef output) {
  std::string code;
  for (StringRef line : splitLines(output))
    if (line.starts_with("define ") ||
        (!indentOf(line).empty() && !line.ltrim().starts_with(".")))
      code += line.str() + "\n";
  return code;
}

Expected<bool> showsDifference(const ReductionSymptom &symptom,
                               StringRef module,
                               const CompilersForNewTest &compilers) {
  ToolCall other = symptom.call;
  other.front() = symptom.otherProgram;
  std::vector<std::string> outputs;
  for (const ToolCall &call : {symptom.call, other}) {
    Expected<PipelineResult> result = compilers.attempt(call, module);
    if (!result)
      return result.takeError();
    if (!result->statuses.front().succeeded())
      return false;
    outputs.push_back(printsAnalysis(call) ? result->errors
                                           : codeOfFunctions(result->output));
  }
  return engine::findFirstDifference(outputs[0], outputs[1]).has_value();
}

} // namespace

std::string ReductionSymptom::describe() const {
  StringRef tool = llvm::sys::path::filename(call.front());
  if (crash.empty())
    return fmt::format("the difference between the baseline's {} and today's",
                       tool);
  return fmt::format("the crash of {}{}", isFixed ? "the baseline's " : "",
                     tool);
}

Expected<ReductionSymptom> findSymptom(StringRef module,
                                       const RunLineRecipe &recipe,
                                       const CompilersForNewTest &compilers,
                                       exec::Toolchain *baseline) {
  std::vector<ToolCall> calls;
  std::vector<ToolCall> oldCalls;
  if (Error error = callsWith(compilers.tools(), recipe).moveInto(calls))
    return error;
  if (baseline != nullptr)
    if (Error error = callsWith(*baseline, recipe).moveInto(oldCalls))
      return error;

  for (const ToolCall &call : llvm::concat<ToolCall>(calls, oldCalls)) {
    std::optional<ReductionSymptom> crash;
    if (Error error = findCrash(call, module, compilers).moveInto(crash))
      return error;
    if (crash) {
      crash->isFixed = !llvm::is_contained(calls, call);
      return *crash;
    }
  }
  for (auto [call, oldCall] : llvm::zip(calls, oldCalls)) {
    ReductionSymptom difference{.call = call, .otherProgram = oldCall.front()};
    Expected<bool> differs = shows(difference, module, compilers);
    if (!differs)
      return differs.takeError();
    if (*differs)
      return difference;
  }
  if (Error error = compilers.run(recipe.calls().front(), module).takeError())
    return error;
  return makeError(ErrorCode::BadInput, wholeFile,
                   "there is nothing to reduce: the compiler does not crash{}",
                   baseline != nullptr ? ", and prints what the baseline does"
                                       : "")
      .withHint("{}", baseline != nullptr
                          ? ""
                          : "with --baseline, --reduce keeps a difference "
                            "between two compilers");
}

Expected<bool> shows(const ReductionSymptom &symptom, StringRef module,
                     const CompilersForNewTest &compilers) {
  if (symptom.crash.empty())
    return showsDifference(symptom, module, compilers);
  Expected<PipelineResult> result = compilers.attempt(symptom.call, module);
  if (!result)
    return result.takeError();
  return signatureOf(*result) == symptom.crash;
}

} // namespace recheck::generate
