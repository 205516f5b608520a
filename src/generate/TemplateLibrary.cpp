#include "TemplateLibrary.h"

#include "recheck/generate/NewTest.h"
#include "recheck/support/Diagnostic.h"
#include "recheck/support/Files.h"
#include "recheck/support/Text.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

namespace fs = llvm::sys::fs;
namespace path = llvm::sys::path;

namespace recheck::generate {
namespace {

constexpr uint64_t maxTemplateSize = uint64_t{16} << 20;

/// The paths of the templates that come with recheck, by name.
Expected<std::map<std::string, std::string>> shippedTemplates() {
  std::string program = fs::getMainExecutable("recheck", nullptr);
  StringRef programFolder = path::parent_path(program);
  // Look for `share` beside the program, as in a build folder, and then one
  // level up, as in an installation with the program in `bin`.
  std::string folder;
  for (StringRef root : {programFolder, path::parent_path(programFolder)}) {
    folder = (root + "/share/recheck/templates").str();
    std::map<std::string, std::string> paths;
    for (const std::string &entry : listFolder(folder))
      if (path::extension(entry) == ".yaml")
        paths[path::stem(entry).str()] = entry;
    if (!paths.empty())
      return paths;
  }
  return makeError(ErrorCode::BadOption, commandLine,
                   "there are no templates in {}", folder)
      .withHint("install recheck with 'cmake --install', or give the path of a "
                "template");
}

} // namespace

Expected<std::string> findTemplate(StringRef nameOrPath) {
  if (nameOrPath.find_first_of("/.") != StringRef::npos)
    return nameOrPath.str();
  auto shipped = shippedTemplates();
  if (!shipped)
    return shipped.takeError();
  if (auto found = shipped->find(nameOrPath.str()); found != shipped->end())
    return found->second;
  return makeError(ErrorCode::BadOption, commandLine,
                   "there is no template named '{}'", nameOrPath)
      .withHint("give a path such as ./{}.yaml, or one of {}", nameOrPath,
                llvm::join(llvm::make_first_range(*shipped), ", "));
}

Expected<TestTemplate> loadTemplate(StringRef path) {
  Expected<std::string> text = readFile(path, maxTemplateSize);
  Expected<TestTemplate> loaded =
      text ? parseTemplate(*text) : text.takeError();
  if (!loaded)
    return locate(loaded.takeError(), wholeFile, path);
  return loaded;
}

Expected<std::string> describeShippedTemplates() {
  auto shipped = shippedTemplates();
  if (!shipped)
    return shipped.takeError();
  std::vector<std::string> entries;
  for (const auto &[name, path] : *shipped) {
    Expected<TestTemplate> source = loadTemplate(path);
    if (!source)
      return source.takeError();
    std::string entry = name + "\n";
    for (StringRef line : splitLines(source->description))
      entry += "  " + line.str() + "\n";
    for (const TemplateAxis &axis : source->axes) {
      auto names =
          llvm::map_range(axis.values, [](const TemplateAxisValue &value) {
            return toIdentifier(value.text);
          });
      entry += "  --set " + axis.name + "=" + llvm::join(names, ",") + "\n";
    }
    entries.push_back(std::move(entry));
  }
  return llvm::join(entries, "\n");
}

} // namespace recheck::generate
