#include "TestCopy.h"

#include "recheck/support/Diagnostic.h"
#include "recheck/support/Text.h"

#include "llvm/ADT/StringSet.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Program.h"
#include "llvm/Support/xxhash.h"

namespace recheck::exec {
namespace {

namespace fs = llvm::sys::fs;
using llvm::sys::path::filename;
using llvm::sys::path::parent_path;

llvm::StringSet<> fileNamesIn(StringRef text) {
  auto isNameChar = [](char c) {
    return isWordChar(c) || c == '.' || c == '-' || c == '+';
  };
  llvm::StringSet<> names;
  while (!text.empty()) {
    consumeWhile(text, std::not_fn(isNameChar));
    if (StringRef word = consumeWhile(text, isNameChar); word.contains('.'))
      names.insert(word);
  }
  return names;
}

/// A folder may hold thousands of these, which nobody reads unless by name.
bool looksLikeTest(StringRef name) {
  return llvm::is_contained({".c", ".cl", ".cpp", ".cu", ".hlsl", ".ll", ".m",
                             ".mir", ".mm", ".s", ".test"},
                            llvm::sys::path::extension(name));
}

/// Links what is in `folder` from `mirror`, unless that has an entry of its
/// own.
void linkEntries(StringRef folder, StringRef mirror,
                 const llvm::StringSet<> &mentioned) {
  for (const std::string &entry : listFolder(folder))
    if (StringRef name = filename(entry);
        !looksLikeTest(name) || mentioned.contains(name))
      std::ignore = fs::create_link(entry, mirror + "/" + name);
}

/// How far the test reaches up with `../`.
size_t levelsAbove(StringRef text) {
  size_t levels = 0;
  for (std::string way = "../"; text.contains(way); way += "../")
    ++levels;
  return levels;
}

} // namespace

std::string paddingFor(unsigned variant) {
  // Each name is longer than the alignment of any array that could hold the
  // path, and a compressed path grows by it too.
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

Expected<TestCopy> TestCopy::create(StringRef path, StringRef text,
                                    unsigned variant, Footprint *footprint) {
  Expected<ScratchFolder> scratch = ScratchFolder::create();
  if (!scratch)
    return scratch.takeError();
  if (footprint != nullptr)
    footprint->watcher.addScratchFolder(scratch->path());

  // The last folders keep their names, which hand-written checks may spell out.
  size_t levels = levelsAbove(text);
  StringRef top = parent_path(path);
  for (size_t level = 0; level <= levels && top != "/"; ++level)
    top = parent_path(top);
  std::string base = scratch->path() + paddingFor(variant);
  StringRef tail = path.drop_front(top.rtrim('/').size());
  if (base.size() + tail.size() == path.size())
    base += "/x";

  std::string copy = base + tail.str();
  if (Error error = writeScratchFile(copy, text))
    return error;

  if (llvm::any_of(
          std::array{"%S", "%p", "%/S", "%{", "include", "import", "embed"},
          [&](StringRef word) { return text.contains(word); })) {
    llvm::StringSet<> mentioned = fileNamesIn(text);
    StringRef folder = path;
    StringRef mirror = copy;
    for (size_t level = 0; level <= levels && folder != "/"; ++level) {
      folder = parent_path(folder);
      if (footprint != nullptr)
        footprint->add(folder, Aspect::Listing);
      linkEntries(folder, mirror = parent_path(mirror), mentioned);
    }
  }
  return TestCopy(std::move(*scratch), std::move(copy));
}

} // namespace recheck::exec
