// A private stand-in for a folder, in which a test can run with a text that has
// not been approved yet, or leave files that nobody wants.
//
// The mirror of `/src/test` is `SCRATCH/src/test`, so a check that spells out
// the end of a path still matches. In a *complete* mirror, that folder and each
// one above it have a symbolic link to every entry of the real one. So
// `#include "../../a.h"` and `%S/*.ll` find what they find at home.
//
// `cp -r` copies a link as a link, and an edit of the copy must not reach the
// real file. So each link is relative, and leads through one at the top of the
// scratch folder: a copy of it in another place leads nowhere.
#pragma once

#include "recheck/support/Diagnostic.h"
#include "recheck/support/Files.h"

#include "llvm/ADT/StringSet.h"

#include <list>
#include <mutex>

namespace recheck::exec {

class TestFolderMirror {
public:
  struct Shape {
    /// The folder to mirror: absolute, and without links. It need not exist.
    std::string folder;
    bool isComplete = false;
    /// Mirrors with different numbers have paths of different lengths.
    unsigned variant = 0;

    bool operator==(const Shape &) const = default;
  };

  static Expected<std::unique_ptr<TestFolderMirror>> create(Shape shape);

  /// Removes the link called `name`, so that a write does not reach the real
  /// file. Gives the path that it had.
  std::string detach(StringRef name) const;

  /// Puts real copies in place of the link at `path`, which may be relative to
  /// the mirrored folder. If `path` is that folder, all its links are replaced.
  Error copyLinked(StringRef path) const;

  /// Undoes all changes to the folder's entries.
  Error restore() const;

  const Shape &shape() const { return wanted; }
  const std::string &scratchPath() const { return scratch.path(); }
  /// The paths in the mirror that stand for `/` and for the folder.
  const std::string &root() const { return top; }
  std::string path() const { return top + wanted.folder; }

private:
  TestFolderMirror(Shape shape, ScratchFolder scratch);

  /// Adds the link to `entry`, a path of the real tree.
  std::error_code linkTo(StringRef entry) const;

  Shape wanted;
  ScratchFolder scratch;
  std::string top;
  /// The names of the folder's links.
  llvm::StringSet<> links;
  /// A symbolic link in a parent of the mirrored folder was replaced by a real
  /// copy, which `restore` cannot undo.
  mutable bool hasCopyAbove = false;
};

/// Lends each mirror to one test at a time. A complete one takes as long to
/// make as the folder has entries, so it is kept for the next test. Safe to
/// share between threads.
class TestFolderMirrorPool {
public:
  /// Lends a mirror of `shape`. It returns to the pool when its last owner lets
  /// go, so the pool must outlive that owner.
  Expected<std::shared_ptr<const TestFolderMirror>>
  borrow(const TestFolderMirror::Shape &shape);

private:
  void takeBack(std::unique_ptr<TestFolderMirror> mirror);

  std::mutex mutex;
  /// The mirrors that no test is using, the most recently used first.
  std::list<std::unique_ptr<TestFolderMirror>> idle;
};

} // namespace recheck::exec
