#include "LitResults.h"

#include "recheck/support/Diagnostic.h"
#include "recheck/support/Json.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/Path.h"

namespace fs = llvm::sys::fs;
namespace path = llvm::sys::path;

namespace recheck::batch {
namespace {

Error notLitResults(StringRef why) {
  return makeError(ErrorCode::BadInput, wholeFile,
                   "this is not a result file of lit: {}", why)
      .withHint("write one with 'lit -o FILE'");
}

std::string joined(StringRef folder, const Twine &rest) {
  llvm::SmallString<256> result = folder;
  path::append(result, rest);
  path::remove_dots(result);
  return result.str().str();
}

FileOfLitTest locateFrom(StringRef place, const LitTestName &name) {
  for (const std::string &suiteFolder :
       {std::string(), StringRef(name.suite).lower() + "/test/",
        std::string("test/")})
    if (std::string file = joined(place, suiteFolder + name.path);
        fs::is_regular_file(file))
      return {file, true};

  llvm::SmallString<256> real;
  if (fs::real_path(place, real))
    return {};
  for (StringRef suiteFolder = path::parent_path(real); !suiteFolder.empty();
       suiteFolder = path::parent_path(suiteFolder)) {
    std::string file = joined(suiteFolder, name.path);
    if (!fs::is_regular_file(file))
      continue;
    StringRef rest = file;
    if (rest.consume_front(real) && (rest.empty() || rest.starts_with("/")))
      return {joined("", place + rest), true};
    return {file, false};
  }
  return {};
}

} // namespace

Expected<std::vector<LitTestName>> parseLitFailures(StringRef json) {
  Expected<llvm::json::Value> root = parseJson(json);
  if (!root)
    return notLitResults(toString(root.takeError()));
  const llvm::json::Object *object = root->getAsObject();
  const llvm::json::Array *tests = object ? object->getArray("tests") : nullptr;
  if (!tests)
    return notLitResults("it has no list of tests");

  std::vector<LitTestName> failures;
  for (const llvm::json::Value &value : *tests) {
    const llvm::json::Object *test = value.getAsObject();
    if (!test || !test->getString("name") || !test->getString("code"))
      return notLitResults("a test lacks its name or its code");
    auto [suite, file] = test->getString("name")->split(" :: ");
    if (llvm::is_contained({"FAIL", "XPASS", "TIMEOUT", "UNRESOLVED"},
                           *test->getString("code")))
      failures.push_back({suite.str(), file.str()});
  }
  llvm::sort(failures);
  return failures;
}

FileOfLitTest locateLitTest(const LitTestName &name,
                            ArrayRef<std::string> places) {
  // Prefer a file in the folder that is named after the suite, since
  // `llvm/test` and `clang/test` may both have a test with this path.
  std::string ownFolder = "/" + StringRef(name.suite).lower() + "/test/";
  auto rank = [&](const FileOfLitTest &place) {
    return std::tuple(StringRef("/" + place.path).contains(ownFolder),
                      place.inside, !place.path.empty());
  };
  FileOfLitTest best;
  for (const std::string &place : places)
    if (FileOfLitTest found = locateFrom(place, name); rank(found) > rank(best))
      best = std::move(found);
  return best;
}

} // namespace recheck::batch
