#include "Commands.h"

#include "recheck/exec/Recorder.h"
#include "recheck/generate/NewTest.h"
#include "recheck/kinds/Kinds.h"
#include "recheck/support/Diagnostic.h"

#include "llvm/Support/Path.h"

namespace recheck::cli {

int dispatch(StringRef program, Arguments arguments) {
  StringRef name = llvm::sys::path::filename(program);
  name.consume_back(".py");
  if (kinds::allKinds().findScript(name) != nullptr)
    return runAsScript(name, arguments);
  if (name == "update_any_test_checks")
    return runAsAnyScript(arguments);
  if (name == "update_test_body")
    return runBodyCommand(arguments, /*asScript=*/true);
  if (name == "update_test_prefix")
    return runPruneCommand(arguments);

  using Command = std::pair<StringRef, int (*)(Arguments)>;
  static constexpr auto commands = std::to_array<Command>({
      {exec::recorderCommand, exec::recordFileCheck},
      {generate::symptomCommand, generate::checkSymptom},
      {"baseline", runBaselineCommand},
      {"body", [](Arguments rest) { return runBodyCommand(rest); }},
      {"lint", runLintCommand},
      {"new", runNewCommand},
      {"prune-prefixes", runPruneCommand},
      {"rename-prefix", runRenameCommand},
      {"report", runReportCommand},
      {"review",
       [](Arguments rest) {
         return runUpdate(rest, WhenToAskUser::EachChange);
       }},
      {"vary", runVaryCommand},
  });
  for (const auto &[word, run] : commands)
    if (!arguments.empty() && arguments.front() == word)
      return run(arguments.drop_front());
  return runUpdate(arguments);
}

int reportFailure(Error error) {
  for (const Diagnostic &diagnostic : toDiagnostics(std::move(error)))
    llvm::errs() << formatDiagnostic(diagnostic, "recheck");
  return exitFailure;
}

} // namespace recheck::cli
