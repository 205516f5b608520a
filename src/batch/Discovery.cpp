#include "recheck/batch/Discovery.h"

#include "LitResults.h"
#include "recheck/batch/PassedOver.h"
#include "recheck/support/Files.h"
#include "recheck/support/Interrupt.h"
#include "recheck/support/Text.h"
#include "recheck/testfile/Header.h"

#include "llvm/ADT/StringMap.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/xxhash.h"

namespace fs = llvm::sys::fs;

namespace recheck::batch {
namespace {

std::string childOf(StringRef folder, StringRef name) {
  if (folder == ".")
    return name.str();
  return (folder.rtrim('/') + "/" + name).str();
}

/// Estimates how long a test takes, from its size and its RUN lines. Most of a
/// large test is checks, whose size follows the work of all its RUN lines
/// together. Each RUN line also has a compiler to start.
uint64_t weightOf(StringRef start, uint64_t size) {
  constexpr uint64_t weightOfStart = 32 << 10;
  return size + weightOfStart * std::max<size_t>(start.count("RUN:"), 1);
}

/// The files that `text`, the start of the test at `path`, reads as `#include
/// "a.c"` or `%S/a.c`.
std::vector<std::string> findFilesRead(StringRef path, StringRef text) {
  std::vector<std::string> files;
  for (StringRef lead : {"include \"", "%S/", "%p/"})
    for (StringRef rest = text; !(rest = rest.split(lead).second).empty();) {
      llvm::SmallString<256> file =
          llvm::sys::path::parent_path(absolutePath(path));
      llvm::sys::path::append(
          file, rest.take_front(rest.find_first_of("\"' \t\r\n")));
      llvm::sys::path::remove_dots(file, /*remove_dot_dot=*/true);
      files.emplace_back(file);
    }
  return files;
}

class TestFinder {
public:
  TestFinder(const ExcludePredicate &exclude, const TestSearchOptions &query)
      : exclude(exclude), query(query) {}

  /// Expands the `@list` files among `words`. A list that cannot be read is
  /// reported, and does not stop the other tests.
  std::vector<std::string> pathsIn(ArrayRef<std::string> words) {
    std::vector<std::string> paths;
    for (const std::string &word : words) {
      Expected<std::vector<std::string>> listed = expandLists(word);
      if (!listed)
        fail(word.substr(1), listed.takeError());
      else if (listed->empty())
        remark(word.substr(1), makeNote(wholeFile, "the list names no test"));
      else
        llvm::append_range(paths, *listed);
    }
    return paths;
  }

  void addPath(const std::string &path, bool named) {
    llvm::SmallString<256> real;
    fs::file_status status;
    std::error_code code = fs::status(path, status);
    if (!code)
      code = fs::real_path(path, real);
    if (fs::is_directory(status) && !code)
      addFolder(path, real);
    else if (fs::is_regular_file(status) && !code)
      addFile(path, real, named);
    else if (named && !isExcluded(path))
      fail(path,
           makeError(ErrorCode::System, wholeFile, "cannot read the file: {}",
                     fs::exists(status) ? "it is not a regular file"
                                        : code.message()));
  }

  /// Like `addPath`, for a path that the user named. A folder gets a note if it
  /// has no generated tests, or if `--adopt` passes over its hand-written ones.
  void addNamed(const std::string &path, bool adopts) {
    size_t foundBefore = generatedFiles + links.size();
    size_t walkedBefore = walked.size();
    top.reset();
    if (fs::is_directory(path))
      top = path;
    else if (query.fromHook)
      top = "";
    addPath(path, /*named=*/true);
    if (walked.size() == walkedBefore)
      return;
    if (adopts)
      remark(path, makeNote(wholeFile, "--adopt passes over the hand-written "
                                       "tests of a folder")
                       .withHint("name each test to adopt"));
    else if (generatedFiles + links.size() == foundBefore)
      remark(path, makeNote(wholeFile,
                            "the folder has no test with generated checks"));
  }

  /// Adds the tests behind the symbolic links found so far. Links come last, so
  /// that a test goes by its own name where it can.
  void followLinks() {
    while (!links.empty())
      for (const std::string &link : std::exchange(links, {})) {
        top = llvm::sys::path::parent_path(absolutePath(link)).str();
        addPath(link, /*named=*/false);
      }
  }

  void addInput(const TestToProcess &input) {
    if (!input.contents) {
      top = input.foundUnder;
      return addPath(input.path, input.named);
    }
    if (isExcluded(input.path))
      return;
    StringRef text = *input.contents;
    tests.push_back(
        {input,
         weightOf(text.take_front(testfile::headerSearchSize), text.size())});
  }

  void addLitFailures(StringRef file, std::vector<std::string> places) {
    Expected<std::string> json = readFile(file);
    if (!json)
      return fail(file, json.takeError());
    Expected<std::vector<LitTestName>> names = parseLitFailures(*json);
    if (!names)
      return fail(file, names.takeError());
    if (places.empty())
      places.emplace_back(".");
    for (const std::string &place : places)
      if (!fs::exists(place))
        addPath(place, /*named=*/true);

    std::vector<std::string> missing;
    for (const LitTestName &name : *names) {
      FileOfLitTest place = locateLitTest(name, places);
      if (place.path.empty())
        missing.push_back(name.suite + " :: " + name.path);
      else if (place.inside)
        addLitFailure(place.path);
    }
    if (missing.empty())
      return;
    Diagnostic problem =
        makeWarning(wholeFile, "cannot find {}", listSome(missing))
            .withHint("name the folder of the test suite");
    // If at least one failed test was found, only warn about the others. Some
    // of lit's failures, such as those of unit tests, have no file to find.
    if (missing.size() < names->size())
      return skip(file, "not found", {problem});
    problem.severity = Severity::Error;
    problem.code = ErrorCode::BadInput;
    fail(file, problem);
  }

  void addRemarks() {
    for (TestResult &result : remarks)
      settle(std::move(result));
  }

  std::vector<FoundTest> tests;
  PassedOverCounts passedOver;

private:
  bool isExcluded(StringRef path) const { return exclude && exclude(path); }

  void settle(TestResult result) {
    tests.push_back({{result.path}});
    tests.back().settled = std::make_unique<TestResult>(std::move(result));
  }

  void fail(StringRef path, Error error) {
    settle({.path = path.str(),
            .status = TestResult::Status::Failed,
            .diagnostics = toDiagnostics(std::move(error))});
  }

  void skip(StringRef path, StringRef reason, Diagnostics diagnostics) {
    settle({.path = path.str(),
            .status = TestResult::Status::Skipped,
            .skipReason = reason.str(),
            .diagnostics = std::move(diagnostics)});
  }

  /// Adds a message about a path that is no test, and is not counted as one.
  void remark(StringRef path, Diagnostic note) {
    remarks.push_back({.path = path.str(),
                       .status = TestResult::Status::Ignored,
                       .diagnostics = {std::move(note)}});
  }

  /// Adds a test that failed under lit. If its checks are hand-written and the
  /// command does not take such tests, it gets a note instead.
  void addLitFailure(const std::string &path) {
    Expected<std::string> start =
        readFileStart(path, testfile::headerSearchSize);
    if (!start)
      fail(path, start.takeError());
    else if (query.takesHandWritten || testfile::findHeader(*start))
      addPath(path, /*named=*/false);
    else if (!isExcluded(path))
      skip(path, "not autogenerated",
           {makeNote(wholeFile,
                     "this test failed, but its checks are not generated")
                .withHint("--mend repairs hand-written checks")});
  }

  void addFile(const std::string &path, StringRef real, bool named) {
    if (auto known = positions.find(real); known != positions.end()) {
      TestToProcess &input = tests[known->second].input;
      input.named |= named;
      // The file was already found through a link in another folder, and runs
      // only there. Warn, since this folder may have another lit configuration.
      if (query.takesHandWritten &&
          llvm::sys::path::parent_path(inRealFolder(path)) !=
              llvm::sys::path::parent_path(inRealFolder(input.path)))
        remark(path,
               makeWarning(wholeFile,
                           "not run here, since it is the same file as {}",
                           input.path)
                   .withHint("name it alone to run it in this folder"));
      if (!top)
        input.foundUnder.reset();
      ++generatedFiles;
      return;
    }
    Expected<std::string> start =
        readFileStart(path, testfile::headerSearchSize);
    if (start && (query.updateOnly || (!named && !query.takesHandWritten)) &&
        !testfile::findHeader(*start)) {
      if (top && !named && !isExcluded(path))
        countPassedOver(*start);
      return;
    }
    ++generatedFiles;
    if (isExcluded(path)) {
      if (named)
        skip(path, "excluded",
             {makeNote(wholeFile, "skipped: .recheck.yaml excludes it")});
      return consumeError(start.takeError());
    }
    positions[real] = tests.size();
    if (!start)
      return fail(path, start.takeError());
    uint64_t size = 0;
    std::ignore = fs::file_size(path, size);
    tests.push_back({{.path = path, .named = named, .foundUnder = top},
                     weightOf(*start, size)});
    tests.back().filesRead = findFilesRead(path, *start);
  }

  /// Counts, for the summary, a file that a search passes over for lack of a
  /// header. `start` is the beginning of its text.
  void countPassedOver(StringRef start) {
    if (start.contains("RUN:"))
      ++passedOver["hand-written checks, which --mend repairs"];
    else if (start.contains(" CHECK:") || start.contains(" CHECK-"))
      ++passedOver["checks but no RUN line, which --run supplies"];
  }

  void addFolder(const std::string &folder, StringRef real) {
    if (interruptPending() || isExcluded(folder) || !walked.insert(real).second)
      return;
    std::vector<std::pair<std::string, fs::file_type>> entries;
    std::error_code code;
    for (fs::directory_iterator entry(folder, code, /*follow_symlinks=*/false);
         !code && entry != fs::directory_iterator(); entry.increment(code))
      entries.emplace_back(llvm::sys::path::filename(entry->path()),
                           entry->type());
    if (code)
      fail(folder, makeError(ErrorCode::System, wholeFile,
                             "cannot read the folder: {}", code.message()));
    llvm::sort(entries);

    for (const auto &[name, type] : entries) {
      if (name.starts_with('.') || isNeverATest(name))
        continue;
      if (type == fs::file_type::regular_file)
        addFile(childOf(folder, name), childOf(real, name), /*named=*/false);
      else if (type == fs::file_type::directory_file)
        addFolder(childOf(folder, name), childOf(real, name));
      else if (type == fs::file_type::symlink_file)
        links.push_back(childOf(folder, name));
    }
  }

  const ExcludePredicate &exclude;
  const TestSearchOptions &query;
  /// The index in `tests` of each file, and the folders already searched. Both
  /// are keyed by paths with all links resolved.
  llvm::StringMap<size_t> positions;
  llvm::StringSet<> walked;
  std::vector<std::string> links;
  /// The folder that is being searched, which becomes the `foundUnder` of each
  /// file that is added.
  std::optional<std::string> top;
  std::vector<TestResult> remarks;
  /// How many tests the search has met. A file counts each time that it is met,
  /// even if it is excluded.
  size_t generatedFiles = 0;
};

} // namespace

Expected<Shard> parseShard(StringRef text) {
  auto [number, count] = text.split('/');
  Shard shard;
  if (number.getAsInteger(10, shard.number) ||
      count.getAsInteger(10, shard.count) || shard.number < 1 ||
      shard.number > shard.count)
    return makeError(ErrorCode::BadInput, wholeFile, "'{}' is not a shard",
                     text)
        .withHint("write K/N with K from 1 to N, as in 2/8");
  return shard;
}

Expected<std::vector<std::string>> expandLists(ArrayRef<std::string> words) {
  std::vector<std::string> paths;
  for (StringRef word : words) {
    if (!word.consume_front("@")) {
      paths.push_back(word.str());
      continue;
    }
    Expected<std::string> list = readFile(word);
    if (!list)
      return locate(list.takeError(), wholeFile, word);
    StringRef text = *list;
    text.consume_front(byteOrderMark);
    for (StringRef line : splitLines(text))
      if (!line.trim().empty())
        paths.push_back(line.trim().str());
  }
  return paths;
}

std::vector<FoundTest> discoverTests(const TestSearchOptions &query,
                                     const ExcludePredicate &isExcluded,
                                     PassedOverCounts *passedOver) {
  TestFinder finder(isExcluded, query);
  std::vector<std::string> paths = finder.pathsIn(query.paths);
  if (query.fromLit.empty())
    for (const std::string &path : paths)
      finder.addNamed(path, query.adopts);
  else
    finder.addLitFailures(query.fromLit, std::move(paths));
  finder.followLinks();
  for (const TestToProcess &input : query.inputs)
    finder.addInput(input);
  finder.addRemarks();
  if (passedOver != nullptr)
    *passedOver = finder.passedOver;
  if (!query.shard)
    return std::move(finder.tests);

  std::vector<FoundTest> share;
  // Another shard may have changed which tests git lists, so a test's shard
  // depends on its file name alone.
  if (!query.inputs.empty()) {
    for (FoundTest &test : finder.tests)
      if (llvm::xxh3_64bits(llvm::sys::path::filename(test.input.path)) %
              query.shard->count ==
          query.shard->number - 1)
        share.push_back(std::move(test));
    return share;
  }
  // Assign tests to shards by position, not by weight: another shard may be
  // changing the files' sizes.
  for (size_t at = query.shard->number - 1; at < finder.tests.size();
       at += query.shard->count)
    share.push_back(std::move(finder.tests[at]));
  return share;
}

} // namespace recheck::batch
