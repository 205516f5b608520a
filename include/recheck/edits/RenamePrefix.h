#pragma once

#include "recheck/edits/Edit.h"

namespace recheck::edits {

/// Fails if no test could be renamed so.
Error checkRenaming(StringRef from, StringRef to);

/// Renames a prefix on RUN lines, in checks, and in the header and the footer.
/// A test that was only found in a folder need not have it.
Expected<Proposal> renamePrefix(const Test &test, StringRef from, StringRef to,
                                const Workbench &bench);

} // namespace recheck::edits
