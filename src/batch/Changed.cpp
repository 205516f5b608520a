#include "recheck/batch/FromGit.h"
#include "recheck/exec/Git.h"

#include "recheck/batch/PassedOver.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"

#include <set>

namespace recheck::batch {

Expected<std::vector<TestToProcess>>
findChangedFiles(StringRef base, ArrayRef<std::string> paths,
                 exec::Executor &executor) {
  if (base.empty() || base.starts_with("-"))
    return makeError(ErrorCode::BadOption, commandLine,
                     "'{}' is not a revision", base);
  exec::Git git{executor, "--changed", "the changes"};
  std::string top;
  if (Error error = git.wayToTop().moveInto(top))
    return error;
  std::string revision;
  if (Error error = git.orEmptyTree(base).moveInto(revision))
    return error;
  if (Error error = git.requireKnown(paths, revision))
    return error;
  if (Error error = git.requireVisible(paths))
    return error;
  std::vector<std::string> others{
      "ls-files", "-z", "--others", "--exclude-standard", "--full-name", "--"};
  std::vector<std::string> changed{"diff",          "--name-only", "-z",
                                   "--no-relative", revision,      "--"};
  std::set<std::string> names;
  for (std::vector<std::string> &arguments : std::array{others, changed}) {
    llvm::append_range(arguments, paths);
    if (paths.empty())
      arguments.push_back(top + ".");
    Expected<std::string> listing = git.run(std::move(arguments));
    if (!listing)
      return listing.takeError();
    for (StringRef name : llvm::split(*listing, '\0'))
      if (!holdsNoTest(name) && llvm::sys::fs::is_regular_file(top + name))
        names.insert(top + name.str());
  }
  std::vector<TestToProcess> files;
  for (const std::string &path : names)
    files.push_back({.path = path, .named = false, .foundUnder = ""});
  return files;
}

} // namespace recheck::batch
