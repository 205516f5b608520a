#include "recheck/support/FileDependencies.h"

#include "recheck/support/Diagnostic.h"
#include "recheck/support/Text.h"

#include "llvm/Support/Path.h"

namespace recheck::inline support {
namespace {

/// Whether the cache can ignore `path`, because it only describes the process
/// that reads it or fixed facts of the machine.
bool isNoInput(StringRef path) {
  if (startsWithAny(path, {"/proc/self/cwd/", "/proc/self/root/"}))
    return false;
  return path == "/proc" ||
         startsWithAny(path,
                       {"/dev/fd/", "/dev/null", "/dev/random", "/dev/std",
                        "/dev/urandom", "/dev/zero", "/proc/cpuinfo",
                        "/proc/filesystems", "/proc/mounts", "/proc/self",
                        "/proc/sys/vm/", "/proc/thread-self",
                        "/sys/devices/system/", "/sys/fs/", "/sys/kernel/mm/"});
}

/// Whether `path` is where `llvm::LineEditor` keeps what was typed, such as
/// `~/.clang-repl-history`. Each run rewrites it, and only the arrow keys use
/// it.
bool isLineEditorHistory(StringRef path) {
  StringRef name = llvm::sys::path::filename(path);
  llvm::SmallString<128> home;
  return name.starts_with(".") && name.ends_with("-history") &&
         llvm::sys::path::home_directory(home) &&
         llvm::sys::path::parent_path(path) == home;
}

} // namespace

void FileDependencies::add(StringRef path, DependedOnFileProperty aspect) {
  std::optional<std::string> outside = watcher.outsidePath(path);
  if (!outside || isNoInput(*outside) || isLineEditorHistory(*outside))
    return;
  // Do not cache a test that reads from `/proc` or `/sys`. Files there change
  // without a new size or timestamp.
  if (startsWithAny(*outside, {"/proc/", "/sys/"})) {
    giveUp("it reads " + *outside);
    return;
  }
  const FileState &state = watcher.states().atFirstSight(aspect, *outside);
  if (state.isRecent)
    add(*outside, DependedOnFileProperty::Bytes);
  std::scoped_lock lock(mutex);
  files.insert(&state);
}

void FileDependencies::addWrite(StringRef path) {
  if (std::optional<std::string> outside = watcher.outsidePath(path))
    watcher.states().atFirstSight(DependedOnFileProperty::Stamp, *outside);
}

void FileDependencies::add(const FileDependencies &other) {
  std::scoped_lock lock(mutex, other.mutex);
  files.insert_range(other.files);
  if (whyUnknown.empty())
    whyUnknown = other.whyUnknown;
}

void FileDependencies::compareByContents(StringRef path) {
  add(path, DependedOnFileProperty::Bytes);
  std::scoped_lock lock(mutex);
  comparedByContents = path;
}

void FileDependencies::giveUp(StringRef reason) {
  std::scoped_lock lock(mutex);
  if (whyUnknown.empty())
    whyUnknown = reason;
}

Expected<std::vector<const FileState *>> FileDependencies::confirm() const {
  std::scoped_lock lock(mutex);
  if (!whyUnknown.empty())
    return makeError(ErrorCode::Unsupported, unplaced, "{}", whyUnknown);
  std::vector<const FileState *> all(files.begin(), files.end());
  llvm::sort(all, [](const FileState *a, const FileState *b) {
    return std::tie(a->path, a->aspect) < std::tie(b->path, b->aspect);
  });
  for (const FileState *file : all) {
    if (file->summary.empty())
      return makeError(ErrorCode::Unsupported, unplaced,
                       "it reads {}, whose changes cannot be seen", file->path);
    // Contents are not hashed again: if they differ now, they can only be
    // restored with a new timestamp, which invalidates the entry.
    if (file->aspect != DependedOnFileProperty::Bytes &&
        FileState::read(file->aspect, file->path).summary != file->summary)
      return makeError(ErrorCode::Unstable, unplaced,
                       "{} has changed meanwhile", file->path);
  }
  llvm::erase_if(all, [&](const FileState *file) {
    return file->aspect == DependedOnFileProperty::Stamp &&
           file->path == comparedByContents;
  });
  return all;
}

} // namespace recheck::inline support
