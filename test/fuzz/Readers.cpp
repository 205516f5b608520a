// The small readers: of stored files, of other programs' answers, and of users'
// patterns. The first line names one, and the rest is what it reads.

#include "Render.h"
#include "batch/LitResults.h"
#include "config/Configuration.h"
#include "config/Suite.h"
#include "languages/c/AstScanner.h"
#include "recheck/batch/FromGit.h"
#include "recheck/batch/ResultCache.h"
#include "recheck/report/Reporter.h"
#include "recheck/review/Journal.h"
#include "recheck/support/Files.h"
#include "recheck/support/Glob.h"
#include "recheck/support/Json.h"
#include "recheck/support/Words.h"
#include "support/Executable.h"

#include "llvm/Support/FileSystem.h"

#include <cstdlib>

namespace recheck {
namespace {

/// For the readers that take a path.
struct ScratchFile {
  explicit ScratchFile(StringRef contents) { putFile(path, contents); }

  ScratchFolder folder = llvm::cantFail(ScratchFolder::create());
  std::string path = folder.path() + "/file";
};

/// A path, and the file that may exclude it.
Error readSettings(StringRef input) {
  StringRef test = consumeLine(input);
  ScratchFile file(input);
  auto configuration = config::readConfiguration(file.path, {"opt", "llc"});
  if (configuration)
    configuration->isExcluded(file.folder.path() + "/" + test.str());
  return configuration.takeError();
}

Error readResults(StringRef input) {
  Expected<report::SavedResults> results = report::parseResults(input);
  if (results)
    render(results->tests);
  return results.takeError();
}

Error readLitResults(StringRef input) {
  return batch::parseLitFailures(input).takeError();
}

/// A command, and the answer whose substitutions apply to it.
Error readSuite(StringRef input) {
  StringRef command = consumeLine(input);
  Expected<llvm::json::Value> answer = parseJson(input);
  if (!answer || answer->getAsObject() == nullptr)
    return answer.takeError();
  auto folders = config::readAnswer(*answer->getAsObject(), 2);
  if (!folders)
    return folders.takeError();
  const config::LitAnswerForFolder &folder = folders->front();
  folder.passesOver(command);
  if (!folder.setup)
    return Error::success();
  lit::Substitutions substitutions;
  substitutions.setSuite(folder.setup->rules);
  substitutions.setRecursionLimit(folder.setup->recursionLimit);
  return substitutions.apply(command).takeError();
}

Error readJournal(StringRef input) {
  using review::DecisionJournal;
  using review::ReviewDecision;
  ScratchFolder folder = llvm::cantFail(ScratchFolder::create());
  setenv("XDG_CACHE_HOME", folder.path().c_str(), /*replace=*/1);
  std::ignore = llvm::sys::fs::create_directory(folder.path() + "/recheck");
  putFile(folder.path() + "/recheck/decisions", input);
  if (Error error = DecisionJournal::load().record({1}, ReviewDecision::Accept))
    return error;
  require(DecisionJournal::load().find(1) == ReviewDecision::Accept,
          "a decision is remembered, whatever stands above it");
  return Error::success();
}

Error readCacheEntry(StringRef input) {
  // The entry names files to look at.
  if (input.contains('/'))
    return Error::success();
  ScratchFolder folder = llvm::cantFail(ScratchFolder::create());
  setenv("XDG_CACHE_HOME", folder.path().c_str(), /*replace=*/1);
  std::unique_ptr<batch::ResultCache> cache = batch::ResultCache::open({});
  batch::ResultCache::Key key{"slot", "digest"};
  FileDependencies none(cache->watcher);
  llvm::cantFail(cache->store(key, none, "record"));
  require(cache->find(key) == "record", "a stored entry is found");
  putFile(folder.path() + "/recheck/results/llvmcache-slot", input);
  require(!cache->find(key), "an entry without its seal is a miss");
  // This is what the seal would have covered.
  report::Reporter({}).recall({}, input.split('\0').second);
  return Error::success();
}

/// Each command prints the next section.
struct Answers final : exec::Executor {
  explicit Answers(StringRef rest) : rest(rest) {}

  Expected<PipelineResult> run(const exec::PipelineJob &job) override {
    StringRef output = consumeSection(rest);
    for (; job.options.onOutput && !output.empty(); output = output.substr(7))
      if (!job.options.onOutput(output.take_front(7)))
        break;
    return PipelineResult{output.str(), "", {ExitStatus()}};
  }

  StringRef rest;
};

Error readIndex(StringRef input) {
  Answers git(input);
  return batch::findStagedTests({}, /*takesHandWritten=*/false, git)
      .takeError();
}

Error readRange(StringRef input) {
  Answers git(input);
  return batch::forEachRevised("a..b", {}, git,
                               [](ArrayRef<batch::FileInTwoRevisions>) {});
}

Error readAst(StringRef input) {
  auto scan = [&](size_t pieceSize) {
    std::string found;
    auto add = [&](const languages::AstFunction &function) {
      found += fmt::format("{} {}\n", function.symbol, function.line);
    };
    languages::AstScanner scanner(add);
    for (StringRef rest = input; !rest.empty(); rest = rest.substr(pieceSize))
      scanner.feed(rest.take_front(pieceSize));
    return found;
  };
  require(scan(7) == scan(input.size()), "pieces may end anywhere");
  return Error::success();
}

Error readProgram(StringRef input) {
  require(input.contains(interpreterOf(ScratchFile(input).path)),
          "a program spells out its interpreter");
  return Error::success();
}

/// A pattern, and a text to try it on.
Error readPattern(StringRef input) {
  StringRef pattern = consumeLine(input);
  matchesGlob(pattern, input);
  auto literal =
      llvm::expectedToOptional(UserRegex::compile(escapeRegex(pattern)));
  require(literal &&
              llvm::expectedToOptional(literal->foundIn(pattern)) == true,
          "an escaped text matches itself");
  Expected<UserRegex> regex = UserRegex::compile(pattern);
  if (!regex)
    return regex.takeError();
  Expected<std::string> same = regex->replaceAll(
      input, [](const UserRegex::Match &match) { return match[0].str(); });
  require(!same || *same == input, "a match can stand for itself");
  return same.takeError();
}

Error readWords(StringRef input) {
  require(llvm::expectedToOptional(splitWords(quoteForShell(input))) ==
              std::vector{input.str()},
          "a quoted text is one word");
  return joinErrors(splitWords(input).takeError(),
                    batch::parseShard(input).takeError());
}

constexpr auto readers =
    std::to_array<std::pair<StringLiteral, Error (*)(StringRef)>>({
        {"settings", readSettings},
        {"results", readResults},
        {"lit-results", readLitResults},
        {"suite", readSuite},
        {"journal", readJournal},
        {"cache", readCacheEntry},
        {"index", readIndex},
        {"range", readRange},
        {"ast", readAst},
        {"program", readProgram},
        {"pattern", readPattern},
        {"words", readWords},
    });

} // namespace

Error fuzz(StringRef input) {
  StringRef wanted = consumeLine(input);
  for (auto [name, read] : readers)
    if (name == wanted)
      return read(input);
  return Error::success();
}

} // namespace recheck
