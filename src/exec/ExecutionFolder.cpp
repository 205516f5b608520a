#include "ExecutionFolder.h"

#include "recheck/support/Footprint.h"

#include "llvm/ADT/StringSet.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

namespace recheck::exec {
namespace {

/// The path in `--load=a.so`, `@a.txt`, `-Iinclude` or `lib/*.bc`.
StringRef pathIn(StringRef word) {
  if (word.starts_with("-") && word.contains('='))
    return word.split('=').second;
  std::ignore = word.consume_front("@") || word.consume_front("-I") ||
                word.consume_front("-L");
  if (word.contains(lit::globMark))
    return llvm::sys::path::parent_path(word.split(lit::globMark).first);
  return word;
}

class PathUse {
public:
  void add(const lit::Command &command) {
    if (StringRef(command.words.front()).contains('/'))
      read(command.words.front());
    written.insert(command.valueOf("o"));
    if (llvm::is_contained({"cp", "mv", "ln", "mkdir", "rm", "tee", "touch"},
                           command.name()))
      written.insert(command.words.back());
    for (StringRef word : llvm::drop_begin(command.words))
      read(pathIn(word));
    for (const Redirect &redirect : command.redirects)
      if (redirect.mode == Redirect::Mode::Read)
        read(redirect.target);
      else
        written.insert(redirect.target);
  }

  std::vector<StringRef> reads;

private:
  void read(StringRef path) {
    if (!path.empty() && path != "." && !path.starts_with("-") &&
        !path.starts_with("/") && !written.contains(path))
      reads.push_back(path);
  }

  llvm::StringSet<> written;
};

} // namespace

bool needsExecutionFolder(const lit::Plan &plan, const std::set<size_t> &steps,
                          StringRef folder, Footprint *footprint) {
  if (folder.empty())
    return false;
  PathUse use;
  for (size_t index : steps)
    for (const lit::Command &command : plan.steps[index].pipeline.commands)
      use.add(command);
  return llvm::any_of(use.reads, [&](StringRef path) {
    if (footprint != nullptr)
      footprint->add((folder + "/" + path).str(), Aspect::Presence);
    return llvm::sys::fs::exists(folder + "/" + path);
  });
}

} // namespace recheck::exec
