// The files that differ between two revisions in git.
#pragma once

#include "recheck/exec/Executor.h"

namespace recheck::batch {

/// A text is empty if that revision lacks the file.
struct RevisedFile {
  /// From the top of the work tree; the old one only if the file is gone.
  std::string path;
  /// Set if the file was renamed.
  std::string oldPath;
  std::string before;
  std::string after;
};

/// `range` is `BASE..HEAD`, `BASE...HEAD`, or `BASE` for a comparison with the
/// work tree. If there are `paths`, only the files under them count. `use` gets
/// a few files at a time, since a range may have any number.
Error forEachRevised(StringRef range, ArrayRef<std::string> paths,
                     exec::Executor &executor,
                     function_ref<void(ArrayRef<RevisedFile>)> use);

} // namespace recheck::batch
