#include "recheck/support/CacheStore.h"

#include "recheck/support/Files.h"
#include "recheck/support/Machine.h"

#include "llvm/Support/CachePruning.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"

namespace fs = llvm::sys::fs;

namespace recheck::inline support {
namespace {

/// The start of each entry's file name. `llvm::pruneCache` removes only files
/// with this prefix.
constexpr StringLiteral entryPrefix = "/llvmcache-";
constexpr uint64_t largestEntry = uint64_t{16} << 20;
constexpr uint64_t largestCache = uint64_t{256} << 20;

/// Writes a cache entry atomically, by a rename, but without waiting for the
/// disk.
std::error_code writeEntry(StringRef path, StringRef contents) {
  std::string temporary =
      fmt::format("{}.{}", path, llvm::sys::Process::getProcessId());
  std::error_code code =
      fs::create_directories(llvm::sys::path::parent_path(path),
                             /*IgnoreExisting=*/true, fs::owner_all);
  if (code)
    return code;
  llvm::raw_fd_ostream out(temporary, code);
  if (code)
    return code;
  out << contents;
  out.close();
  code = out.has_error() ? out.error() : fs::rename(temporary, path);
  out.clear_error();
  if (code)
    std::ignore = fs::remove(temporary);
  return code;
}

} // namespace

std::string digestOfAll(ArrayRef<std::string> parts) {
  std::string text;
  for (const std::string &part : parts)
    text += fmt::format("{}:{}", part.size(), part);
  return digestOf(text);
}

std::unique_ptr<CacheStore> CacheStore::open(StringRef name) {
  std::string folder = cacheFolder();
  if (folder.empty())
    return nullptr;
  auto cache = std::make_unique<CacheStore>();
  cache->folder = fmt::format("{}/{}", folder, name);
  static const std::string program = digestOfAll(describeProgramAndMachine());
  cache->programDigest = program;
  return cache;
}

CacheStore::~CacheStore() {
  llvm::CachePruningPolicy policy;
  policy.Interval = std::chrono::minutes(10);
  policy.Expiration = std::chrono::days(30);
  policy.MaxSizeBytes = largestCache;
  policy.MaxSizeFiles = 60'000;
  if (hasGrown)
    llvm::pruneCache(folder, policy);
}

std::string CacheStore::pathOf(const Key &key) const {
  return folder + entryPrefix.str() + key.slot;
}

/// The checksum of an entry. It covers the key, the states of the files and the
/// contents, so that a stale or damaged entry reads as a miss.
std::string CacheStore::sealOf(const Key &key,
                               ArrayRef<const FileState *> files,
                               StringRef rest) const {
  std::vector<std::string> parts{programDigest, key.slot, key.digest,
                                 digestOf(rest)};
  for (const FileState *file : files)
    parts.push_back(file->summary);
  return digestOfAll(parts);
}

// A cache entry consists of its checksum (the seal), a field for each file that
// it depends on, an empty field, and the value. A NUL byte ends each field.
std::optional<std::string>
CacheStore::read(const Key &key, FileStates &states,
                 std::vector<const FileState *> &files) const {
  std::string path = pathOf(key);
  if (!fs::is_regular_file(path))
    return std::nullopt;
  std::string entry = llvm::expectedToOptional(readFile(path)).value_or("");
  auto [seal, sealed] = StringRef(entry).split('\0');
  StringRef field;
  StringRef rest = sealed;
  while (std::tie(field, rest) = rest.split('\0'), !field.empty())
    files.push_back(
        &states.atFirstSight(static_cast<DependedOnFileProperty>(field.front()),
                             field.drop_front()));
  if (seal != sealOf(key, files, sealed))
    return std::nullopt;
  return rest.str();
}

std::optional<std::string> CacheStore::find(const Key &key,
                                            FileStates &states) const {
  std::vector<const FileState *> files;
  return read(key, states, files);
}

std::optional<std::string>
CacheStore::find(const Key &key, FileDependencies &dependencies) const {
  std::vector<const FileState *> files;
  std::optional<std::string> value =
      read(key, dependencies.watcher.states(), files);
  if (value)
    for (const FileState *file : files)
      dependencies.add(file->path, file->aspect);
  return value;
}

Error CacheStore::store(const Key &key, const FileDependencies &dependencies,
                        StringRef value) {
  Expected<std::vector<const FileState *>> files = dependencies.confirm();
  if (!files)
    return files.takeError();
  std::string sealed;
  for (const FileState *file : *files)
    sealed += static_cast<char>(file->aspect) + file->path + '\0';
  sealed += '\0' + value.str();
  if (sealed.size() > largestEntry)
    return makeError(ErrorCode::Limit, unplaced, "its result is too large");
  if (std::error_code code =
          writeEntry(pathOf(key), sealOf(key, *files, sealed) + '\0' + sealed))
    return makeError(ErrorCode::System, unplaced, "cannot write in {}: {}",
                     folder, code.message());
  hasGrown = true;
  return Error::success();
}

} // namespace recheck::inline support
