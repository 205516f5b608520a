#include "recheck/batch/FromGit.h"

#include "recheck/exec/Git.h"
#include "recheck/support/Files.h"

namespace recheck::batch {

Expected<std::string> EarlierVersionsInGit::textOf(StringRef path) {
  exec::Git git{executor, base.empty() ? "--staged" : "--changed",
                "the earlier version"};
  std::scoped_lock lock(mutex);
  if (!blobs) {
    std::string top;
    std::string side = "--cached";
    if (Error error = git.wayToTop().moveInto(top))
      return error;
    if (!base.empty())
      if (Error error = git.orEmptyTree(base).moveInto(side))
        return error;
    Expected<std::vector<exec::GitDiffEntry>> entries =
        git.diff({"-M", side}, {});
    if (!entries)
      return entries.takeError();
    blobs.emplace();
    for (const exec::GitDiffEntry &entry : *entries)
      (*blobs)[absolutePath(top + entry.path)] = entry.oldBlob;
  }
  std::string text;
  if (std::string blob = blobs->lookup(absolutePath(path)); !blob.empty())
    if (Error error = git.forEachBlob(
            {blob}, [&](size_t, std::string old) { text = std::move(old); }))
      return error;
  return text;
}

} // namespace recheck::batch
