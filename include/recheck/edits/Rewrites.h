// The edits behind `recheck body`, `prune-prefixes` and `rename-prefix`.
#pragma once

#include "recheck/edits/Edit.h"

namespace recheck::edits {

/// For a test whose body is printed by a script that it carries, as a
/// `split-file` part called `gen`. Puts what `gen` prints in place of the old
/// body. The script's standard error goes to `log`.
Expected<Proposal> regenerateBody(const TestVersion &test,
                                  const TestEnvironment &env,
                                  llvm::raw_ostream &log);

/// Opens the user's shell in a folder with `gen` and the parts above it, and
/// leaves the test alone, with `ErrorCode::NotATest`.
Expected<Proposal> openShellAmongParts(const TestVersion &test,
                                       const TestEnvironment &env,
                                       llvm::raw_ostream &log);

/// The prefixes that no check uses leave the RUN lines and the footer. Those
/// that have to stay get a warning.
Expected<Proposal> prunePrefixes(const TestVersion &test,
                                 const TestEnvironment &env);

/// Fails if `to` is not a valid prefix, or is the same as `from`.
Error checkRenaming(StringRef from, StringRef to);

/// Renames a prefix on RUN lines, in checks, and in the header and the footer.
/// A test that was only found in a folder need not have it.
Expected<Proposal> renamePrefix(const TestVersion &test, StringRef from,
                                StringRef to, const TestEnvironment &env);

} // namespace recheck::edits
