// Output that depends on where a test lies: its folder, its inode, its
// checksum, or a hash of one of these.
//
// No list of spellings could be complete, so the test is run as two copies, and
// what differs between their outputs gets a pattern. Until the checks are
// written, a *marker* stands in for it: a word that passes through any format's
// scanner as a part of a name.
#pragma once

#include "recheck/engine/Proposal.h"

namespace recheck::engine {

/// What one copy of the test printed.
struct CopyOutput {
  StringRef output;
  exec::PrivateFolders folders;
  /// The number of the disk that holds it, which no second copy would change.
  uint64_t device = 0;
};

/// The output of `first`, with a marker for each part that varies.
std::string markVariation(const CopyOutput &first, const CopyOutput &second);

/// `text` with a pattern for each marker.
std::string revealPatterns(std::string text);

/// Whether the checks that `proposal` adds may hold something that varies. This
/// spares most tests a second compilation.
bool mayDependOnFile(const Proposal &proposal, const Observed &observed);

} // namespace recheck::engine
