#pragma once

#include "recheck/exec/Executor.h"

namespace recheck::exec {

struct GitDiffEntry {
  /// The file's path from the top of the work tree. `oldPath` is set if the
  /// file was renamed.
  std::string path;
  std::string oldPath;
  /// The ids of the file's two versions. One is empty if that side has no
  /// regular file.
  std::string oldBlob;
  std::string newBlob;
};

/// Runs git on behalf of a recheck option, such as `--staged`, which error
/// messages then name.
struct Git {
  Executor &executor;
  StringRef option;
  /// What git is asked for, as in "cannot read git's index".
  StringRef subject;

  /// Runs git with `arguments`, and gives its standard output.
  Expected<std::string> run(std::vector<std::string> arguments,
                            const ProcessOptions &options = {},
                            std::vector<Redirect> redirects = {}) const;

  /// Like `run`, with `input` on git's standard input.
  Expected<std::string> feed(StringRef input,
                             std::vector<std::string> arguments,
                             const ProcessOptions &options = {}) const;

  /// Hands `use` the index and the contents of each of `blobs`, as they come. A
  /// blob is passed over if `isWanted` rejects its first `startSize` bytes, so
  /// that a large binary file is never held in memory.
  Error forEachBlob(ArrayRef<StringRef> blobs,
                    function_ref<void(size_t, std::string)> use,
                    function_ref<bool(StringRef)> isWanted = nullptr,
                    size_t startSize = 0) const;

  /// What `git diff` lists with `options`.
  Expected<std::vector<GitDiffEntry>> diff(ArrayRef<std::string> options,
                                           ArrayRef<std::string> paths) const;

  /// Fails if one of `paths` neither exists nor is changed in the git `range`.
  Error requireKnown(ArrayRef<std::string> paths, StringRef range) const;

  /// Fails on a path whose changes this repository cannot show: one in a
  /// submodule or in another repository, or one that git ignores.
  Error requireVisible(ArrayRef<std::string> paths) const;

  /// `revision`, or the empty tree if that is a `HEAD` without a commit.
  Expected<std::string> orEmptyTree(StringRef revision) const;

  /// The relative path from the working folder to the top of the work tree,
  /// such as `../`.
  Expected<std::string> wayToTop() const;
};

} // namespace recheck::exec
