// Reads the staged tests from git's index. A hook does this on every commit, so
// git starts four times however many files there are, and once more only for
// each file that has a filter.

#include "recheck/batch/FromGit.h"

#include "recheck/batch/PassedOver.h"
#include "recheck/exec/Git.h"
#include "recheck/support/Text.h"
#include "recheck/testfile/Header.h"

#include "llvm/ADT/StringSet.h"

namespace recheck::batch {
namespace {

using exec::Git;
using exec::GitDiffEntry;

Expected<std::vector<GitDiffEntry>> listStaged(ArrayRef<std::string> paths,
                                               const Git &git) {
  // Use `git diff --cached`, which unlike `git diff-index` works before the
  // first commit.
  auto listing =
      git.diff({"--cached", "--no-renames", "--diff-filter=AMT"}, paths);
  if (!listing) {
    // If we are outside a repository, report that instead. The error of
    // `git diff` would only complain of its options.
    Error error = listing.takeError();
    if (Error cause = git.wayToTop().takeError()) {
      consumeError(std::move(error));
      return cause;
    }
    return error;
  }
  std::erase_if(*listing, [](const GitDiffEntry &file) {
    return file.newBlob.empty() || holdsNoTest(file.path);
  });
  return listing;
}

/// Tells from the start of a staged file whether it may be a test.
using TestDetector = bool (*)(StringRef start);

bool hasHeader(StringRef start) {
  return testfile::findHeader(start).has_value();
}

/// Whether a file that begins with `start` may be a hand-written test. Any long
/// text file may, since RUN lines can stand anywhere in it.
bool mayBeHandWritten(StringRef start) {
  return start.contains("RUN:") ||
         (start.size() >= testfile::headerSearchSize && !start.contains('\0'));
}

/// The files that have a git `filter` attribute, as under Git LFS. git stores
/// those in another form than a checkout gives them.
Expected<llvm::StringSet<>> findFiltered(ArrayRef<GitDiffEntry> files,
                                         const std::string &top,
                                         const Git &git) {
  std::string paths;
  for (const GitDiffEntry &file : files)
    paths += file.path + '\0';
  Expected<std::string> listing = git.feed(
      paths, {"check-attr", "-z", "--stdin", "filter"}, {.folder = top});
  if (!listing)
    return listing.takeError();
  // For each file: its path, the attribute and the value.
  llvm::SmallVector<StringRef> fields;
  StringRef(*listing).split(fields, '\0');
  llvm::StringSet<> filtered;
  for (size_t at = 0; at + 2 < fields.size(); at += 3)
    if (fields[at + 2] != "unspecified" && fields[at + 2] != "unset")
      filtered.insert(fields[at]);
  return filtered;
}

/// Adds `file` as a checkout would write it, if that is a test. `--batch` is of
/// no use here: it gives the size that the file has before the filter.
Error addFiltered(const GitDiffEntry &file, const std::string &top,
                  const Git &git, TestDetector mayBeTest,
                  std::vector<TestToProcess> &tests) {
  std::string text;
  auto feed = [&](StringRef piece) {
    bool wasShort = text.size() < testfile::headerSearchSize;
    text += piece;
    return !wasShort || text.size() < testfile::headerSearchSize ||
           mayBeTest(text);
  };
  if (Error error = git.run({"cat-file", "--filters", "--path=" + file.path,
                             file.newBlob},
                            {.folder = top, .onOutput = feed})
                        .takeError())
    return error;
  if (mayBeTest(text))
    tests.push_back({file.path, /*named=*/false, std::move(text)});
  return Error::success();
}

Expected<std::vector<TestToProcess>> readTests(ArrayRef<GitDiffEntry> files,
                                               TestDetector mayBeTest,
                                               const Git &git) {
  std::vector<StringRef> blobs;
  for (const GitDiffEntry &file : files)
    blobs.emplace_back(file.newBlob);
  std::vector<TestToProcess> tests;
  auto add = [&](size_t index, std::string text) {
    tests.push_back({files[index].path, /*named=*/false, std::move(text)});
  };
  if (Error error =
          git.forEachBlob(blobs, add, mayBeTest, testfile::headerSearchSize))
    return error;
  return tests;
}

} // namespace

Expected<std::vector<TestToProcess>>
findStagedTests(ArrayRef<std::string> paths, bool takesHandWritten,
                exec::Executor &executor) {
  Git git{executor, "--staged", "git's index"};
  TestDetector mayBeTest = takesHandWritten ? mayBeHandWritten : hasHeader;
  if (Error error = git.requireVisible(paths))
    return error;
  Expected<std::vector<GitDiffEntry>> files = listStaged(paths, git);
  if (!files)
    return files.takeError();
  if (files->empty())
    return std::vector<TestToProcess>();
  std::string top;
  if (Error error = git.wayToTop().moveInto(top))
    return error;
  Expected<llvm::StringSet<>> filtered = findFiltered(*files, top, git);
  if (!filtered)
    return filtered.takeError();

  auto firstFiltered = std::stable_partition(
      files->begin(), files->end(),
      [&](const GitDiffEntry &file) { return !filtered->contains(file.path); });
  ArrayRef<GitDiffEntry> plain =
      ArrayRef(*files).take_front(firstFiltered - files->begin());
  Expected<std::vector<TestToProcess>> tests = readTests(plain, mayBeTest, git);
  if (!tests)
    return tests;
  for (const GitDiffEntry &file : ArrayRef(*files).drop_front(plain.size()))
    if (Error error = addFiltered(file, top, git, mayBeTest, *tests))
      return error;
  for (TestToProcess &test : *tests) {
    test.pathInGit = std::exchange(test.path, top + test.path);
    test.foundUnder = "";
  }
  return tests;
}

} // namespace recheck::batch
