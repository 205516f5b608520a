#include "TestPaths.h"

#include "recheck/support/Text.h"

#include "llvm/Support/Path.h"

namespace recheck::formats::text {
namespace {

constexpr StringLiteral temporarySuffix = ".tmp";

bool isNameChar(char c) {
  return isWordChar(c) || c == '.' || c == '-' || c == '+';
}

} // namespace

TestPathsInOutput::TestPathsInOutput(const exec::Runner &runner)
    : folders(runner.privateFolders().all),
      temporaryName(
          (llvm::sys::path::filename(runner.sourcePath()) + temporarySuffix)
              .str()) {
  if (StringRef home = llvm::sys::path::parent_path(runner.sourcePath());
      home != "/")
    folders.push_back(home.str());
  std::ranges::sort(folders, std::greater(), &std::string::size);
}

void TestPathsInOutput::find(StringRef line, Wildcards &wildcards) const {
  for (StringRef folder :
       ArrayRef(folders).take_front(line.contains('/') ? folders.size() : 0))
    for (size_t at = line.find(folder); at != StringRef::npos;
         at = line.find(folder, at + 1)) {
      StringRef rest = line.drop_front(at + folder.size());
      if (rest.consume_front("/") || rest.empty() || !isNameChar(rest.front()))
        wildcards.push_back({line.slice(at, line.size() - rest.size())});
    }
  for (size_t at = line.find(temporaryName); at != StringRef::npos;
       at = line.find(temporaryName, at + 1))
    wildcards.push_back(
        {line.substr(at, temporaryName.size() - temporarySuffix.size())});
}

} // namespace recheck::formats::text
