#include "recheck/support/Glob.h"

#include "recheck/support/FileDependencies.h"
#include "recheck/support/Files.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/GlobPattern.h"
#include "llvm/Support/Path.h"

namespace recheck::inline support {
namespace {

namespace fs = llvm::sys::fs;

void addMatches(const std::string &folder, StringRef pattern,
                std::vector<std::string> &paths,
                FileDependencies *dependencies) {
  // If this component has no wildcard, test the path directly and do not list
  // the folder. The folder may be unreadable, and a listing never has `..`.
  if (pattern.find_first_of("*?[\\") == StringRef::npos) {
    std::string path = folder + "/" + pattern.str();
    if (dependencies != nullptr)
      dependencies->add(path, DependedOnFileProperty::Presence);
    if (fs::exists(path))
      paths.push_back(std::move(path));
    return;
  }
  if (dependencies != nullptr)
    dependencies->add(folder + "/", DependedOnFileProperty::Listing);
  for (const std::string &entry : listFolder(folder + "/"))
    if (StringRef name = llvm::sys::path::filename(entry);
        (!name.starts_with(".") || pattern.starts_with(".")) &&
        matchesGlob(pattern, name))
      paths.push_back(folder + "/" + name.str());
}

} // namespace

bool matchesGlob(StringRef pattern, StringRef name) {
  auto glob = llvm::expectedToOptional(llvm::GlobPattern::create(pattern));
  return glob ? glob->match(name) : pattern == name;
}

std::vector<std::string> expandGlob(StringRef pattern,
                                    FileDependencies *dependencies) {
  assert(pattern.starts_with("/") && "the pattern is absolute");
  std::vector<std::string> paths{""};
  for (StringRef name : llvm::split(pattern.drop_front(), '/'))
    for (const std::string &folder : std::exchange(paths, {}))
      addMatches(folder, name, paths, dependencies);
  llvm::sort(paths);
  return paths;
}

} // namespace recheck::inline support
