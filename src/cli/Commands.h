// The program's entry points. Each takes the arguments that follow its name and
// gives the exit status.
#pragma once

#include "recheck/support/LLVM.h"

#include <string>

namespace recheck::cli {

using Arguments = ArrayRef<std::string>;

inline constexpr int exitFailure = 2;

/// Picks the command from the name that the program was started by, and from
/// the first argument.
int dispatch(StringRef program, Arguments arguments);

/// Whether an update asks before it writes each change, as `recheck review`
/// does.
enum class WhenToAskUser { Never, EachChange };

int runUpdate(Arguments arguments, WhenToAskUser asking = WhenToAskUser::Never);
int runBaselineCommand(Arguments arguments);
int runLintCommand(Arguments arguments);
int runNewCommand(Arguments arguments);
int runVaryCommand(Arguments arguments);
int runReportCommand(Arguments arguments);
int runBodyCommand(Arguments arguments, bool asScript = false);
int runPruneCommand(Arguments arguments);
int runRenameCommand(Arguments arguments);

/// Runs recheck under the name, and with the options, of one of LLVM's
/// `update_*_test_checks.py`.
int runAsScript(StringRef name, Arguments arguments);
int runAsAnyScript(Arguments arguments);

/// Whether `word` names a command, such as `lint`.
bool isCommand(StringRef word);

/// A hint if `word` looks like a command, as `lint`, `lnit` and `mend` do.
/// Otherwise empty.
std::string suggestCommand(StringRef word);

/// Prints `error`, which concerns no test; gives `exitFailure`.
int reportFailure(Error error);

} // namespace recheck::cli
