#include "recheck/support/Files.h"

#include "Descriptor.h"
#include "platform/Platform.h"
#include "recheck/support/Diagnostic.h"
#include "recheck/support/Interrupt.h"
#include "recheck/support/Streams.h"

#include "llvm/ADT/ScopeExit.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Program.h"

#include <chrono>
#include <fcntl.h>
#include <filesystem>
#include <optional>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>
#include <utility>

namespace fs = llvm::sys::fs;

namespace recheck::inline support {
namespace {

Error cannot(StringRef action, std::error_code code) {
  return makeError(ErrorCode::System, unplaced, "cannot {} the file: {}",
                   action, code.message());
}

auto producing(StringRef contents) {
  return [contents](llvm::raw_ostream &out) -> Error {
    out << contents;
    return Error::success();
  };
}

/// Writes a file beside `target`, and renames it to `target` if `approve`,
/// which gets the new file's descriptor, agrees.
Error writeThenRename(StringRef target,
                      function_ref<Error(llvm::raw_ostream &)> produce,
                      function_ref<Error(int)> approve) {
  // Expand `%` in the file's name only; the folder's name may contain one.
  llvm::SmallString<32> name;
  fs::createUniquePath(fileBeingSavedPrefix + "%%%%%%%%%%%%", name,
                       /*MakeAbsolute=*/false);
  llvm::SmallString<256> temporary = llvm::sys::path::parent_path(target);
  llvm::sys::path::append(temporary, name);

  int descriptor = -1;
  if (auto code = fs::openFileForWrite(temporary, descriptor, fs::CD_CreateNew))
    return cannot("write", code);
  llvm::scope_exit cleanUp([&] { unlink(temporary.c_str()); });

  llvm::raw_fd_ostream out(descriptor, /*shouldClose=*/true,
                           /*unbuffered=*/true);
  Error produced = produce(out);
  std::error_code code = out.error();
  out.clear_error();
  if (produced)
    return produced;
  if (!code && fsync(descriptor) != 0)
    code = llvm::errnoAsErrorCode();
  if (code)
    return cannot("write", code);
  if (Error error = approve(descriptor))
    return error;
  if (auto renamed = fs::rename(temporary, target))
    return cannot("write", renamed);
  cleanUp.release();
  return Error::success();
}

/// Locks `folder`, waiting for a limited time. Another recheck holds the lock
/// only for a moment, but any other program may keep it.
Error lockFolder(int folder) {
  using Clock = std::chrono::steady_clock;
  constexpr std::chrono::seconds patience{10};
  Clock::time_point deadline = Clock::now() + patience;
  while (flock(folder, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
    if (interruptPending())
      return makeError(ErrorCode::Interrupted, unplaced, "interrupted");
    if (Clock::now() > deadline)
      return makeError(ErrorCode::Limit, unplaced,
                       "another program has locked the folder for over {} s",
                       patience.count());
    usleep(200);
  }
  return Error::success();
}

} // namespace

Expected<std::string> readFile(StringRef path, uint64_t limit) {
  Diagnostic tooLarge =
      makeError(ErrorCode::Limit, unplaced,
                "the file is larger than the limit of {} MiB", limit >> 20);
  fs::file_status status;
  if (auto code = fs::status(path, status))
    return cannot("read", code);
  if (!fs::is_regular_file(status)) {
    Expected<std::string> text = readStream(path, limit);
    if (text && text->size() > limit)
      return tooLarge;
    return text;
  }
  if (status.getSize() > limit)
    return tooLarge;
  // Pass `IsVolatile`, so that the file is read and not memory-mapped. A
  // mapping would crash us if someone truncated the file.
  auto buffer = llvm::MemoryBuffer::getFile(path, /*IsText=*/false,
                                            /*RequiresNullTerminator=*/true,
                                            /*IsVolatile=*/true);
  if (!buffer)
    return cannot("read", buffer.getError());
  return (*buffer)->getBuffer().str();
}

Expected<std::string> readFileStart(StringRef path, size_t size) {
  Expected<fs::file_t> file = fs::openNativeFileForRead(path);
  if (!file)
    return cannot("read", errorToErrorCode(file.takeError()));
  llvm::scope_exit closeFile([&] { close(*file); });
  std::string start(size, '\0');
  Expected<size_t> count = fs::readNativeFile(*file, {start.data(), size});
  if (!count)
    return cannot("read", errorToErrorCode(count.takeError()));
  start.resize(*count);
  return start;
}

Error writeFile(StringRef path, StringRef contents) {
  return writeFileWith(path, producing(contents));
}

Error writeFileWith(StringRef path,
                    function_ref<Error(llvm::raw_ostream &)> produce) {
  return writeThenRename(path, produce, [](int) { return Error::success(); });
}

Error writeScratchFile(StringRef path, StringRef contents) {
  std::error_code code =
      fs::create_directories(llvm::sys::path::parent_path(path));
  if (!code) {
    llvm::raw_fd_ostream out(path, code);
    if (!code) {
      (out << contents).flush();
      code = out.error();
      out.clear_error();
    }
  }
  if (code)
    return makeError(ErrorCode::System, unplaced, "cannot write {}: {}", path,
                     code.message());
  return Error::success();
}

Error replaceFile(StringRef path, StringRef expected, StringRef contents) {
  llvm::SmallString<256> target;
  if (auto code = fs::real_path(path, target))
    return cannot("write", code);
  struct stat status{};
  if (stat(target.c_str(), &status) != 0)
    return cannot("write", llvm::errnoAsErrorCode());
  // Check the permission bits as well as `access`, which lets root write even a
  // read-only file.
  if ((status.st_mode & 0222) == 0 || access(target.c_str(), W_OK) != 0)
    return makeError(ErrorCode::System, unplaced, "the file is read-only")
        .withHint("make it writable first");

  // Take a lock, so that no other recheck writes the file between our last
  // comparison and the rename. The lock is on the folder, because the rename
  // swaps the file for another.
  Descriptor folder(open(llvm::sys::path::parent_path(target).str().c_str(),
                         O_RDONLY | O_CLOEXEC));

  return writeThenRename(
      target, producing(contents), [&](int descriptor) -> Error {
        // Keep the file's owner and group. Only root may set the owner, so for
        // other users keep just the group.
        if (fchown(descriptor, status.st_uid, status.st_gid) != 0)
          std::ignore = fchown(descriptor, -1, status.st_gid);
        platform::copyExtendedAttributes(target.c_str(), descriptor);
        if (fchmod(descriptor, status.st_mode & 07777) != 0)
          return cannot("write", llvm::errnoAsErrorCode());
        if (Error error = lockFolder(folder.get()))
          return error;
        Expected<std::string> current = readFile(target);
        if (!current)
          return current.takeError();
        if (*current != expected && *current != contents)
          return makeError(ErrorCode::System, unplaced,
                           "the file was edited while it was being updated")
              .withHint("the edit is kept; run recheck again");
        return Error::success();
      });
}

Expected<bool> cloneFile(const std::string &from, const std::string &to) {
  std::error_code code =
      fs::create_directories(llvm::sys::path::parent_path(to));
  bool isShared = !code && platform::shareBlocks(from, to);
  if (!code && !isShared)
    std::filesystem::copy_file(
        from, to, std::filesystem::copy_options::overwrite_existing, code);
  if (llvm::ErrorOr<fs::perms> mode = fs::getPermissions(from); mode && !code)
    code = fs::setPermissions(to, *mode);
  if (code)
    return makeError(ErrorCode::System, unplaced, "cannot copy the file: {}",
                     code.message());
  return isShared;
}

std::vector<std::string> listFolder(const Twine &folder) {
  std::vector<std::string> paths;
  std::error_code code;
  for (fs::directory_iterator entry(folder, code, /*follow_symlinks=*/false),
       end;
       !code && entry != end; entry.increment(code))
    paths.push_back(entry->path());
  return paths;
}

std::string absolutePath(StringRef path) {
  llvm::SmallString<256> absolute = path;
  std::ignore = fs::make_absolute(absolute);
  // Let the system resolve `..`. Shortening `a/link/../b` to `a/b` would be
  // wrong if `link` is a symbolic link.
  llvm::SmallString<256> folder;
  if (absolute.str().contains("/../") &&
      !fs::real_path(llvm::sys::path::parent_path(absolute), folder)) {
    llvm::sys::path::append(folder, llvm::sys::path::filename(absolute));
    return folder.str().str();
  }
  llvm::sys::path::remove_dots(absolute);
  return absolute.str().str();
}

std::string inRealFolder(StringRef path) {
  std::string absolute = absolutePath(path);
  llvm::SmallString<256> real;
  if (fs::real_path(llvm::sys::path::parent_path(absolute), real))
    return absolute;
  llvm::sys::path::append(real, llvm::sys::path::filename(absolute));
  return real.str().str();
}

} // namespace recheck::inline support
