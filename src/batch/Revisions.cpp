#include "recheck/batch/FromGit.h"

#include "recheck/batch/PassedOver.h"
#include "recheck/exec/Git.h"
#include "recheck/support/Diagnostic.h"
#include "recheck/support/Files.h"
#include "recheck/support/Text.h"

#include "llvm/ADT/StringSet.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

namespace recheck::batch {
namespace {

using exec::Git;
using exec::GitDiffEntry;

constexpr size_t filesAtOnce = 64;

/// Reads a file of the work tree at `top`, unless a link leads to it: that
/// could show any file of this machine in a report.
Expected<std::string> readWithoutLinks(const std::string &top, StringRef path) {
  for (StringRef step = path; !step.empty();
       step = llvm::sys::path::parent_path(step))
    if (llvm::sys::fs::is_symlink_file(top + step))
      return makeError(ErrorCode::BadInput, unplaced, "'{}' is a symbolic link",
                       step);
  return readFile(top + path.str());
}

/// Reads both versions of each file. If `top` is set, it is the path to the
/// work tree, which then has the new versions.
Expected<std::vector<FileInTwoRevisions>>
readFiles(const Git &git, ArrayRef<GitDiffEntry> entries,
          const std::optional<std::string> &top) {
  std::vector<FileInTwoRevisions> files(entries.size());
  std::vector<std::pair<StringRef, std::string *>> wanted;
  for (auto [entry, file] : llvm::zip_equal(entries, files)) {
    file.path = entry.path;
    file.oldPath = entry.oldPath;
    if (!entry.oldBlob.empty())
      wanted.emplace_back(entry.oldBlob, &file.before);
    if (entry.newBlob.empty())
      continue;
    // Read the new version from git if the work tree lacks the file, as it may
    // in a sparse checkout.
    if (!top || !llvm::sys::fs::exists(*top + file.path))
      wanted.emplace_back(entry.newBlob, &file.after);
    else if (Error error =
                 readWithoutLinks(*top, file.path).moveInto(file.after))
      return locate(std::move(error), wholeFile, *top + file.path);
  }
  if (Error error =
          git.forEachBlob(llvm::to_vector(llvm::make_first_range(wanted)),
                          [&](size_t index, std::string text) {
                            *wanted[index].second = std::move(text);
                          }))
    return error;
  return files;
}

/// Lists the files that changed in `range`. git sees a rename only if it is
/// asked about both names. So this asks about all files, and keeps those that
/// have one of their names under `paths`.
Expected<std::vector<GitDiffEntry>> listRevised(const Git &git, StringRef range,
                                                ArrayRef<std::string> paths) {
  if (Error error = git.requireKnown(paths, range))
    return error;
  // Let 20% similarity count as a rename, since a test that is renamed and
  // regenerated may keep few of its lines.
  Expected<std::vector<GitDiffEntry>> all =
      git.diff({"-M20%", "-l0", range.str()}, {});
  if (!all || paths.empty())
    return all;
  Expected<std::vector<GitDiffEntry>> named =
      git.diff({"--no-renames", range.str()}, paths);
  if (!named)
    return named;
  llvm::StringSet<> wanted(
      llvm::from_range,
      llvm::map_range(*named, std::mem_fn(&GitDiffEntry::path)));
  std::erase_if(*all, [&](const GitDiffEntry &entry) {
    return !wanted.contains(entry.path) && !wanted.contains(entry.oldPath);
  });
  return all;
}

} // namespace

Error forEachRevised(StringRef range, ArrayRef<std::string> paths,
                     exec::Executor &executor,
                     function_ref<void(ArrayRef<FileInTwoRevisions>)> use) {
  if (range.empty() || range.starts_with("-"))
    return makeError(ErrorCode::BadOption, commandLine,
                     "'{}' is not a revision", range)
        .withHint("give BASE, BASE..HEAD or BASE...HEAD");
  // For a merge, `M^!` would compare with all parents at once. `M^-` takes the
  // first, as the log of a branch does.
  std::string firstParent = range.drop_back().str() + "-";
  if (range.ends_with("^!"))
    range = firstParent;
  Git git{executor, "--git", "the revisions"};
  // Look for the work tree first, which fails outside a repository. There
  // `git diff` would not fail, but compare two files.
  std::optional<std::string> top;
  if (Error error = git.wayToTop().moveInto(top))
    return error;
  // `git diff` compares with the work tree if it is given only one commit.
  if (containsAny(range, {"..", "^-", "^@"}))
    top.reset();

  std::vector<GitDiffEntry> entries;
  if (Error error = listRevised(git, range, paths).moveInto(entries))
    return error;
  std::erase_if(entries, [](const GitDiffEntry &entry) {
    return holdsNoTest(entry.path);
  });
  for (ArrayRef<GitDiffEntry> rest = entries; !rest.empty();) {
    ArrayRef<GitDiffEntry> some = rest.take_front(filesAtOnce);
    rest = rest.drop_front(some.size());
    Expected<std::vector<FileInTwoRevisions>> files = readFiles(git, some, top);
    if (!files)
      return files.takeError();
    use(*files);
  }
  return Error::success();
}

} // namespace recheck::batch
