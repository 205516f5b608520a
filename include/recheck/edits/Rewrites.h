// The edits behind `recheck body`, `prune-prefixes` and `rename-prefix`.
#pragma once

#include "recheck/edits/Edit.h"

namespace recheck::edits {

/// Replaces a test's body by what its own script prints. The script is a
/// `split-file` part called `gen`, and its standard error goes to `log`.
Expected<Proposal> regenerateBody(const TestVersion &test,
                                  const TestEnvironment &env,
                                  llvm::raw_ostream &log);

/// Opens the user's shell in a folder that holds the test's `split-file` part
/// `gen` and the parts above it. The test is not changed: the function ends
/// with `ErrorCode::NotATest`.
Expected<Proposal> openShellAmongParts(const TestVersion &test,
                                       const TestEnvironment &env,
                                       llvm::raw_ostream &log);

/// Removes the prefixes that no check uses from the RUN lines and the footer.
/// An unused prefix that has to stay gets a warning.
Expected<Proposal> prunePrefixes(const TestVersion &test,
                                 const TestEnvironment &env);

/// Fails if `to` is not a valid prefix, or is the same as `from`.
Error checkRenaming(StringRef from, StringRef to);

/// Renames a prefix on RUN lines, in checks, and in the header and the footer.
/// Lacking the prefix is an error only for a test that the user has named.
Expected<Proposal> renamePrefix(const TestVersion &test, StringRef from,
                                StringRef to, const TestEnvironment &env);

} // namespace recheck::edits
