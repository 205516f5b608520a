#include "MachineSpecifics.h"

#include "recheck/formats/Banners.h"
#include "recheck/support/Regex.h"
#include "recheck/support/Text.h"

#include "llvm/Support/Path.h"

#include <chrono>

namespace recheck::formats::text {
namespace {

constexpr StringLiteral temporarySuffix = ".tmp";

bool isNameChar(char c) {
  return isWordChar(c) || c == '.' || c == '-' || c == '+';
}

bool isPathChar(char c) { return isNameChar(c) || c == '/'; }

std::string currentYear() {
  using namespace std::chrono;
  year_month_day today(floor<days>(system_clock::now()));
  return std::to_string(static_cast<int>(today.year()));
}

} // namespace

MachineSpecifics::MachineSpecifics(StringRef source, const exec::Runner &runner)
    : source(source), folders(runner.privateFolders().all),
      temporaryName(
          (llvm::sys::path::filename(runner.sourcePath()) + temporarySuffix)
              .str()),
      year(currentYear()) {
  if (StringRef home = llvm::sys::path::parent_path(runner.sourcePath());
      home != "/")
    folders.push_back(home.str());
  std::ranges::sort(folders, std::greater(), &std::string::size);
}

void MachineSpecifics::find(StringRef line, Holes &holes) const {
  findTestPaths(line, holes);
  findOtherPaths(line, holes);
  findVersions(line, holes);
  findTime(line, holes);
}

void MachineSpecifics::findTestPaths(StringRef line, Holes &holes) const {
  for (StringRef folder :
       ArrayRef(folders).take_front(line.contains('/') ? folders.size() : 0))
    for (size_t at = line.find(folder); at != StringRef::npos;
         at = line.find(folder, at + 1)) {
      StringRef rest = line.drop_front(at + folder.size());
      if (rest.consume_front("/") || rest.empty() || !isNameChar(rest.front()))
        holes.push_back({line.slice(at, line.size() - rest.size())});
    }
  for (size_t at = line.find(temporaryName); at != StringRef::npos;
       at = line.find(temporaryName, at + 1))
    holes.push_back(
        {line.substr(at, temporaryName.size() - temporarySuffix.size())});
}

/// Debug information joins a directory and a name that stand apart.
bool MachineSpecifics::comesFromSource(StringRef folder) const {
  if (source.contains(folder))
    return true;
  for (; !folder.empty(); folder = folder.rsplit('/').first)
    if (source.contains((folder + "\"").str()) ||
        source.contains((folder + "/\"").str()))
      return true;
  return false;
}

/// Those of the tools, of their headers and of the build.
void MachineSpecifics::findOtherPaths(StringRef line, Holes &holes) const {
  while (line.contains('/')) {
    consumeWhile(line, std::not_fn(isPathChar));
    StringRef path = consumeWhile(line, isPathChar);
    std::ignore = path.consume_front("-I") || path.consume_front("-L");
    auto [folder, name] = path.rsplit('/');
    if (path.starts_with("/") && !path.starts_with("//") && !folder.empty() &&
        folder != "/dev" && !comesFromSource(folder))
      // clang's own folder is named after the release.
      holes.push_back(
          {consistsOf(name, isDigit) ? path : path.drop_back(name.size())});
  }
}

void MachineSpecifics::findVersions(StringRef line, Holes &holes) const {
  for (const Banner &banner : findBanners(line)) {
    if (source.contains(banner.release))
      continue;
    if (banner.vendor)
      holes.push_back({*banner.vendor});
    holes.push_back({banner.version});
  }
}

/// A second run is no proof against this, as it may fall in the same second.
void MachineSpecifics::findTime(StringRef line, Holes &holes) const {
  static const UserRegex time = llvm::cantFail(UserRegex::compile(
      R"(\d{4}-\d\d-\d\d[ T]\d\d:\d\d.*|)"
      R"((?:[A-Z][a-z]{2} +){1,2}\d+ \d\d:\d\d(?::\d\d)? \d{4})"));
  if (!line.contains(year))
    return;
  if (UserRegex::Match match = llvm::cantFail(time.find(line));
      !match.empty() && match[0].contains(year))
    holes.push_back({match[0]});
}

} // namespace recheck::formats::text
