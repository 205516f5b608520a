#include "recheck/exec/Mirror.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/xxhash.h"

#include <filesystem>

namespace fs = llvm::sys::fs;
using llvm::sys::path::filename;
using llvm::sys::path::parent_path;

namespace recheck::exec {
namespace {

/// How many unused mirrors (temporary stand-ins for a test's folder) are kept
/// for reuse: enough for one per job on a large machine.
constexpr size_t mostIdleMirrors = 256;

/// `variant` nested folder names to append to a path, so that each value of
/// `variant` gives a path of another length.
std::string paddingFor(unsigned variant) {
  // Each added name is long and looks random. So it changes the size of any
  // aligned array that holds the path, and the size of a compressed path too.
  std::string path;
  for (unsigned count = 0; count < variant; ++count) {
    std::string name = "/pad";
    while (name.size() < 68)
      name += fmt::format("{:016x}",
                          llvm::xxh3_64bits(fmt::format("{}{}", count, name)));
    path += name;
  }
  return path;
}

Error check(std::error_code code, StringRef path) {
  if (!code)
    return Error::success();
  return makeError(ErrorCode::System, unplaced, "cannot mirror {}: {}", path,
                   code.message());
}

/// Copies a file, a link or a folder. Other tests are saved meanwhile, so an
/// entry that has vanished since its folder was listed is no error.
std::error_code copyEntry(const std::string &from, const std::string &to) {
  std::error_code code;
  if (fs::get_file_type(from, /*Follow=*/false) ==
      fs::file_type::directory_file) {
    std::filesystem::create_directory(to, from, code);
    for (const std::string &entry : listFolder(from))
      if (!code && !filename(entry).starts_with(fileBeingSavedPrefix))
        code = copyEntry(entry, fmt::format("{}/{}", to, filename(entry)));
  } else {
    std::filesystem::copy(from, to,
                          std::filesystem::copy_options::copy_symlinks, code);
  }
  return code == std::errc::no_such_file_or_directory ? std::error_code()
                                                      : code;
}

} // namespace

TestFolderMirror::TestFolderMirror(Shape shape, ScratchFolder folder)
    : wanted(std::move(shape)), scratch(std::move(folder)),
      top(scratch.path() + paddingFor(wanted.variant)) {}

Expected<std::unique_ptr<TestFolderMirror>>
TestFolderMirror::create(Shape shape) {
  Expected<ScratchFolder> scratch = ScratchFolder::create();
  if (!scratch)
    return scratch.takeError();
  std::unique_ptr<TestFolderMirror> mirror(
      new TestFolderMirror(std::move(shape), std::move(*scratch)));
  StringRef bottom = mirror->wanted.folder;
  if (Error error = check(fs::create_directories(mirror->path()), bottom))
    return error;
  if (!mirror->wanted.isComplete)
    return mirror;
  const std::string &own = mirror->scratchPath();
  if (Error error = check(fs::create_link("/", own + "/" + filename(own)), own))
    return error;
  StringRef below;
  for (StringRef folder = bottom; !folder.empty();
       below = filename(folder), folder = parent_path(folder))
    for (const std::string &entry : listFolder(folder)) {
      StringRef name = filename(entry);
      if (name == below || name.starts_with(ScratchFolder::namePrefix) ||
          name.starts_with(fileBeingSavedPrefix))
        continue;
      if (Error error = check(mirror->linkTo(entry), entry))
        return error;
      if (folder == bottom)
        mirror->links.insert(name);
    }
  return mirror;
}

std::error_code TestFolderMirror::linkTo(StringRef entry) const {
  std::string link = top + entry.str();
  std::string wayUp;
  for (size_t depth = StringRef(link).substr(scratch.path().size()).count('/');
       depth > 1; --depth)
    wayUp += "../";
  return fs::create_link(wayUp + filename(scratch.path()) + entry, link);
}

std::string TestFolderMirror::detach(StringRef name) const {
  std::string entry = fmt::format("{}/{}", path(), name);
  if (links.contains(name))
    std::ignore = fs::remove(entry);
  return entry;
}

Error TestFolderMirror::copyLinked(StringRef path) const {
  llvm::SmallString<256> real(wanted.folder);
  llvm::sys::path::append(real, path);
  llvm::sys::path::remove_dots(real, /*remove_dot_dot=*/true);
  if (real == wanted.folder) {
    for (StringRef name : links.keys())
      if (Error error = copyLinked(name))
        return error;
    return Error::success();
  }
  // Only a link of the mirror itself is replaced. A path below such a link
  // already leads to a real file, so there is nothing to copy.
  std::string link = (top + real).str();
  StringRef parent = parent_path(real);
  if (!StringRef(wanted.folder + "/")
           .starts_with((parent.rtrim('/') + "/").str()) ||
      !fs::is_symlink_file(link))
    return Error::success();
  hasCopyAbove |= parent != wanted.folder;
  std::error_code code = fs::remove(link);
  return check(code ? code : copyEntry(real.str().str(), link), real);
}

Error TestFolderMirror::restore() const {
  if (hasCopyAbove)
    return check(std::make_error_code(std::errc::file_exists), wanted.folder);
  llvm::StringSet<> intact;
  std::error_code code;
  for (fs::directory_iterator entry(path(), code, /*follow_symlinks=*/false),
       end;
       !code && entry != end; entry.increment(code)) {
    StringRef name = filename(entry->path());
    if (entry->type() == fs::file_type::symlink_file && links.contains(name))
      intact.insert(name);
    else if (std::filesystem::remove_all(entry->path(), code); code)
      break;
  }
  for (StringRef name : links.keys())
    if (!code && !intact.contains(name))
      code = linkTo(fmt::format("{}/{}", wanted.folder, name));
  return check(code, wanted.folder);
}

Expected<std::shared_ptr<const TestFolderMirror>>
TestFolderMirrorPool::borrow(const TestFolderMirror::Shape &shape) {
  std::unique_ptr<TestFolderMirror> mirror;
  {
    std::scoped_lock lock(mutex);
    auto found = std::ranges::find(idle, shape, &TestFolderMirror::shape);
    if (found != idle.end()) {
      mirror = std::move(*found);
      idle.erase(found);
    }
  }
  if (!mirror)
    if (Error error = TestFolderMirror::create(shape).moveInto(mirror))
      return error;
  return std::shared_ptr<const TestFolderMirror>(
      mirror.release(), [this](TestFolderMirror *lent) {
        takeBack(std::unique_ptr<TestFolderMirror>(lent));
      });
}

void TestFolderMirrorPool::takeBack(std::unique_ptr<TestFolderMirror> mirror) {
  if (!mirror->shape().isComplete || errorToBool(mirror->restore()))
    return;
  std::scoped_lock lock(mutex);
  idle.push_front(std::move(mirror));
  if (idle.size() > mostIdleMirrors)
    idle.pop_back();
}

} // namespace recheck::exec
