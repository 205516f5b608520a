#include "recheck/batch/ResultCache.h"

#include "recheck/support/Files.h"
#include "recheck/support/Machine.h"
#include "recheck/support/Text.h"

#include "llvm/Support/CachePruning.h"
#include "llvm/Support/Chrono.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"

namespace fs = llvm::sys::fs;

namespace recheck::batch {
namespace {

/// LLVM's pruning removes only files whose names start so.
constexpr StringLiteral entryPrefix = "/llvmcache-";
constexpr uint64_t largestEntry = uint64_t{16} << 20;
constexpr uint64_t largestCache = uint64_t{256} << 20;

std::string digestOfAll(ArrayRef<std::string> parts) {
  std::string text;
  for (const std::string &part : parts)
    text += fmt::format("{}:{}", part.size(), part);
  return digestOf(text);
}

std::string digestOfSettings(const engine::SuiteSettings &settings) {
  // A new field does not compile until it is listed here.
  const auto &[release, toolchain, substitutions, features, hasAllFeatures,
               toolRoles, fileCheckOptions, unsupported, shell] = settings;
  const auto &[isSuite, pipefail, usesBash, executionFolder, nameInLit,
               obstacle, lit, mirrors] = shell;
  std::vector<std::string> parts{
      fmt::format("{} {} {} {} {} {} {}", release, hasAllFeatures, unsupported,
                  isSuite, pipefail, usesBash, lit != nullptr),
      digestOfAll(toolchain->identity()),
      digestOfAll(substitutions.identity()),
      digestOfAll(features),
      fileCheckOptions,
      executionFolder,
      nameInLit,
      obstacle};
  for (const auto &[tool, role] : toolRoles)
    llvm::append_values(parts, tool, role);
  return digestOfAll(parts);
}

/// A look at the clock cannot be watched. But checks that match today's date
/// must spell out the year, and their result is good for today only.
std::string dateIfMentioned(StringRef test) {
  llvm::sys::TimePoint<> now = std::chrono::system_clock::now();
  std::string today = llvm::formatv("{0:%F}", now);
  return test.contains(StringRef(today).split('-').first) ||
                 containsAny(test, {"__DATE__", "__TIME"})
             ? today
             : "";
}

/// Covers the whole entry, so that damage reads as a miss.
std::string sealOf(const ResultCache::Key &key,
                   ArrayRef<const FileState *> files, StringRef rest) {
  std::vector<std::string> parts{key.digest, digestOf(rest)};
  for (const FileState *file : files)
    parts.push_back(file->summary);
  return digestOfAll(parts);
}

/// In one step, but without waiting for the disk.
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

std::unique_ptr<ResultCache> ResultCache::open(ArrayRef<std::string> options) {
  std::string folder = cacheFolder();
  if (folder.empty())
    return nullptr;
  auto cache = std::make_unique<ResultCache>();
  cache->folder = folder + "/results";
  cache->optionsDigest = digestOfAll(options);
  cache->programDigest = digestOfAll(describeProgramAndMachine());
  return cache;
}

ResultCache::~ResultCache() {
  llvm::CachePruningPolicy policy;
  policy.Interval = std::chrono::minutes(10);
  policy.Expiration = std::chrono::days(30);
  policy.MaxSizeBytes = largestCache;
  policy.MaxSizeFiles = 60'000;
  if (hasGrown)
    llvm::pruneCache(folder, policy);
}

ResultCache::Key ResultCache::keyOf(const TestInput &test, StringRef bytes,
                                    const engine::SuiteSettings &settings) {
  std::unique_lock lock(mutex);
  std::string &ofSettings = settingsDigests[&settings];
  if (ofSettings.empty())
    ofSettings = digestOfSettings(settings);
  lock.unlock();

  std::string name = digestOfAll(
      {optionsDigest, absolutePath("."), test.path, test.pathInGit,
       fmt::format("{} {}", test.named, test.contents.has_value())});
  return {folder + entryPrefix.str() + name,
          digestOfAll({name, programDigest, ofSettings, digestOf(bytes),
                       dateIfMentioned(bytes)})};
}

// An entry is its seal, a field for each file, an empty field, and the account.
// A zero ends each field.
std::optional<std::string> ResultCache::find(const Key &key) {
  if (!fs::is_regular_file(key.file))
    return std::nullopt;
  std::string entry = llvm::expectedToOptional(readFile(key.file)).value_or("");
  auto [seal, sealed] = StringRef(entry).split('\0');
  std::vector<const FileState *> files;
  StringRef field;
  StringRef rest = sealed;
  while (std::tie(field, rest) = rest.split('\0'), !field.empty())
    files.push_back(&watcher.states().atFirstSight(
        static_cast<FileAspect>(field.front()), field.drop_front()));
  if (seal != sealOf(key, files, sealed))
    return std::nullopt;
  return rest.str();
}

Error ResultCache::store(const Key &key, FileDependencies &dependencies,
                         StringRef cachedRecord) {
  dependencies.add(ofTools);
  Expected<std::vector<const FileState *>> files = dependencies.confirm();
  if (!files)
    return files.takeError();
  std::string sealed;
  for (const FileState *file : *files)
    sealed += static_cast<char>(file->aspect) + file->path + '\0';
  sealed += '\0' + cachedRecord.str();
  if (sealed.size() > largestEntry)
    return makeError(ErrorCode::Limit, unplaced, "its result is too large");
  if (std::error_code code =
          writeEntry(key.file, sealOf(key, *files, sealed) + '\0' + sealed))
    return makeError(ErrorCode::System, unplaced, "cannot write in {}: {}",
                     folder, code.message());
  hasGrown = true;
  return Error::success();
}

} // namespace recheck::batch
