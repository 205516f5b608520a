#include "recheck/report/Collector.h"

#include "recheck/support/Files.h"
#include "recheck/support/Streams.h"
#include "recheck/support/Text.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

namespace fs = llvm::sys::fs;

namespace recheck::report {
namespace {

// The build turns each file of templates/report into a string literal.
constexpr StringLiteral pageTemplate =
#include "report/page.html.inc"
    ;
constexpr StringLiteral pageStyle =
#include "report/page.css.inc"
    ;
constexpr StringLiteral pageScript =
#include "report/diff.js.inc"
#include "report/page.js.inc"
    ;

constexpr size_t maxTestStart = size_t{64} << 10;

using ReportWriterCallback = function_ref<Error(llvm::raw_ostream &)>;

/// Fails if a report cannot or must not be written to `path`. An existing file
/// is replaced only if it is empty, starts with `usualStart`, or has the
/// format's extension and first character (`.json` and `{`) and no `RUN:`.
Error checkPath(StringRef path, StringRef extension, StringRef usualStart) {
  if (path.empty() || path == "-")
    return Error::success();

  if (fs::is_directory(path))
    return makeError(ErrorCode::BadOption, wholeFile,
                     "cannot write the file: it is a folder")
        .inFile(path);
  if (!fs::is_regular_file(path)) {
    std::string folder = llvm::sys::path::parent_path(absolutePath(path)).str();
    if (auto code = fs::access(folder, fs::AccessMode::Write);
        code && !fs::exists(path))
      return makeError(ErrorCode::System, wholeFile,
                       "cannot write the file: {}", code.message())
          .inFile(path);
    return Error::success();
  }
  // Overwrite only a file that looks like a report. If the user forgets the
  // option's value, as in `--json a.ll b.ll`, the test `a.ll` must not be lost.
  Expected<std::string> start = readFileStart(path, maxTestStart);
  if (!start)
    return locate(start.takeError(), wholeFile, path);
  StringRef text = *start;
  bool hasFormat = path.ends_with_insensitive(extension) &&
                   text.starts_with(usualStart.take_front()) &&
                   !text.contains("RUN:");
  if (!text.empty() && !text.starts_with(usualStart) && !hasFormat)
    return makeError(ErrorCode::BadOption, wholeFile,
                     "this file is not a report, so it will not be replaced")
        .withHint("name another file, or remove this one first")
        .inFile(path);
  return Error::success();
}

Error writeOutput(StringRef path, Console &console,
                  ReportWriterCallback produce) {
  if (path.empty())
    return Error::success();
  if (path == "-")
    return produce(console.data());
  fs::file_status status;
  bool isSpecial = !fs::status(path, status, /*follow=*/false) &&
                   !fs::is_regular_file(status);
  return locate(isSpecial ? writeStream(path, produce)
                          : writeFileWith(path, produce),
                wholeFile, path);
}

} // namespace

Error TestRecordCollector::checkPaths() const {
  if (!jsonPath.empty() && !htmlPath.empty() &&
      absolutePath(jsonPath) == absolutePath(htmlPath))
    return makeError(ErrorCode::BadOption, commandLine,
                     "--json and --html name the same file");
  return joinErrors(checkPath(jsonPath, ".json", R"({"format":)"),
                    checkPath(htmlPath, ".html", "<!DOCTYPE html>"));
}

void TestRecordCollector::add(const TestRecord &test) {
  summary.add(test);
  if (writesFiles())
    tests.add(test.path, encodeTest(test));
}

Error TestRecordCollector::writeFiles(const ResultsFileMetadata &facts,
                                      Console &console) {
  auto writeJson = [&](llvm::raw_ostream &out) {
    return writeResults(facts, summary, tests,
                        [&](StringRef piece) { out << piece; });
  };
  auto writePage = [&](llvm::raw_ostream &out) {
    std::string page =
        replaceAll(replaceAll(pageTemplate, "{{style}}", pageStyle),
                   "{{script}}", pageScript);
    auto [above, below] = StringRef(page).split("{{results}}");
    out << above;
    // Escape each `<` in the JSON, so that nothing in it can close the HTML
    // element that holds it.
    Error error = writeResults(facts, summary, tests, [&](StringRef piece) {
      out << replaceAll(piece, "<", "\\u003c");
    });
    out << below;
    return error;
  };
  return joinErrors(writeOutput(jsonPath, console, writeJson),
                    writeOutput(htmlPath, console, writePage));
}

} // namespace recheck::report
