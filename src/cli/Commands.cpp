#include "Commands.h"

#include "recheck/exec/Recorder.h"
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

  if (!arguments.empty() && arguments.front() == exec::recorderCommand)
    return exec::recordFileCheck(arguments.drop_front());
  if (!arguments.empty() && arguments.front() == "body")
    return runBodyCommand(arguments.drop_front());
  if (!arguments.empty() && arguments.front() == "prune-prefixes")
    return runPruneCommand(arguments.drop_front());
  if (!arguments.empty() && arguments.front() == "rename-prefix")
    return runRenameCommand(arguments.drop_front());
  if (!arguments.empty() && arguments.front() == "new")
    return runNewCommand(arguments.drop_front());
  if (!arguments.empty() && arguments.front() == "report")
    return runReportCommand(arguments.drop_front());
  if (!arguments.empty() && arguments.front() == "review")
    return runUpdate(arguments.drop_front(), Asking::EachChange);
  return runUpdate(arguments);
}

int reportFailure(Error error) {
  for (const Diagnostic &diagnostic : toDiagnostics(std::move(error)))
    llvm::errs() << formatDiagnostic(diagnostic, "recheck");
  return exitFailure;
}

} // namespace recheck::cli
