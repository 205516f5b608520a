#include "Commands.h"

#include "recheck/exec/Recorder.h"
#include "recheck/generate/NewTest.h"
#include "recheck/kinds/Kinds.h"
#include "recheck/support/Diagnostic.h"
#include "recheck/support/Spelling.h"

#include "llvm/Support/Path.h"

namespace recheck::cli {
namespace {

using Command = std::pair<StringRef, int (*)(Arguments)>;
constexpr auto commands = std::to_array<Command>({
    {"baseline", runBaselineCommand},
    {"body", [](Arguments rest) { return runBodyCommand(rest); }},
    {"lint", runLintCommand},
    {"new", runNewCommand},
    {"prune-prefixes", runPruneCommand},
    {"rename-prefix", runRenameCommand},
    {"report", runReportCommand},
    {"review",
     [](Arguments rest) { return runUpdate(rest, WhenToAskUser::EachChange); }},
    {"vary", runVaryCommand},
});

} // namespace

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

  if (!arguments.empty() && arguments.front() == exec::recorderCommand)
    return exec::recordFileCheck(arguments.drop_front());
  if (!arguments.empty() && arguments.front() == generate::symptomCommand)
    return generate::checkSymptom(arguments.drop_front());
  for (const auto &[word, run] : commands)
    if (!arguments.empty() && arguments.front() == word)
      return run(arguments.drop_front());
  return runUpdate(arguments);
}

bool isCommand(StringRef word) {
  return llvm::is_contained(llvm::make_first_range(commands), word);
}

std::string suggestCommand(StringRef word) {
  std::vector<StringRef> names = {"adopt", "check",  "help",
                                  "mend",  "update", "version"};
  llvm::append_range(names, llvm::make_first_range(commands));
  StringRef meant = findNearestSpelling(word, names);
  if (meant.empty())
    return "";
  if (isCommand(meant))
    return fmt::format("did you mean 'recheck {} ...', with the command first?",
                       meant);
  return meant == "update" ? "to update a test, run 'recheck TEST'"
                           : fmt::format("did you mean '--{}'?", meant);
}

int reportFailure(Error error) {
  for (const Diagnostic &diagnostic : toDiagnostics(std::move(error)))
    llvm::errs() << formatDiagnostic(diagnostic, "recheck");
  return exitFailure;
}

} // namespace recheck::cli
