#include "Suite.h"
#include "FolderInfo.h"

#include "SuiteCache.h"
#include "recheck/support/Text.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Program.h"

namespace json = llvm::json;

namespace recheck::config {
namespace {

using exec::textOf;
using exec::textsOf;

Error malformed() {
  return makeError(ErrorCode::BadInput, unplaced, "its answer cannot be read");
}

class LitAnswerReader {
public:
  explicit LitAnswerReader(const json::Array &setups) : setups(setups) {}

  Expected<LitAnswerForFolder> readFolder(const json::Object &record) {
    LitAnswerForFolder folder;
    folder.isOutside = record.get("outside") != nullptr;
    if (folder.isOutside || record.get("excluded") != nullptr)
      return folder;
    if (const json::Value *message = record.get("failure")) {
      auto line = static_cast<unsigned>(record.getInteger("line").value_or(0));
      folder.failure =
          makeError(ErrorCode::BadInput, line != 0 ? line : wholeFile,
                    "lit cannot load this configuration: {}", textOf(message))
              .inFile(textOf(record.get("file")));
      return folder;
    }
    auto index = static_cast<size_t>(record.getInteger("setup").value_or(-1));
    if (index >= setups.size() || setups[index].getAsObject() == nullptr)
      return malformed();
    if (!known.contains(index))
      if (Error error =
              readSetup(*setups[index].getAsObject()).moveInto(known[index]))
        return error;
    folder.setup = known[index];
    folder.suiteName = textOf(record.get("name"));
    folder.pathInSuite = textOf(record.get("path"));
    folder.executionFolder = textOf(record.get("executionFolder"));
    folder.unsupported = record.getBoolean("unsupported") == true;
    folder.suffixes = textsOf(record.get("suffixes"));
    folder.excludes = textsOf(record.get("excludes"));
    return folder;
  }

private:
  Expected<std::shared_ptr<LitSuiteSetup>>
  readSetup(const json::Object &record) {
    const json::Array *substitutions = record.getArray("substitutions");
    const json::Array *programs = record.getArray("programs");
    if (substitutions == nullptr || programs == nullptr)
      return malformed();
    std::vector<lit::SuiteSubstitution> rules;
    for (const json::Value &entry : *substitutions) {
      std::vector<std::string> pair = textsOf(&entry);
      if (pair.size() != 2)
        return malformed();
      auto pattern = patterns.find(pair[0]);
      if (pattern == patterns.end())
        pattern = patterns.emplace(pair[0], UserRegex::compileOnDemand(pair[0]))
                      .first;
      rules.push_back({pattern->second, pair[1]});
    }
    auto setup = std::make_shared<LitSuiteSetup>();
    setup->rules = std::make_shared<decltype(rules)>(std::move(rules));
    setup->recursionLimit = record.getInteger("recursionLimit");
    for (const json::Value &entry : *programs)
      if (std::vector<std::string> pair = textsOf(&entry); pair.size() == 2)
        setup->programs[pair[0]] = pair[1];
    setup->environment = textsOf(record.get("environment"));
    setup->features = textsOf(record.get("features"));
    setup->pipefail = record.getBoolean("pipefail") != false;
    setup->usesBash = record.getBoolean("usesBash") == true;
    setup->obstacle = textOf(record.get("obstacle"));
    return setup;
  }

  const json::Array &setups;
  std::map<size_t, std::shared_ptr<LitSuiteSetup>> known;
  /// The folders of a suite have most patterns in common, so each pattern is
  /// compiled once for all of them.
  std::map<std::string, UserRegex> patterns;
};

/// Whether RE2 and PCRE2 reject `pattern`, or read it otherwise than Python.
/// They match bytes and not characters, and know classes such as `[[:alpha:]]`.
bool needsPython(StringRef pattern) {
  return !llvm::isASCII(pattern) || pattern.contains("[[:") ||
         llvm::errorToBool(UserRegex::compile(pattern).takeError());
}

/// Removes from lit's `answer` each substitution whose pattern only Python can
/// match, and notes that lit must run the tests of its suite.
void dropPatternsForPython(json::Object &answer) {
  json::Array *setups = answer.getArray("setups");
  if (setups == nullptr)
    return;
  llvm::StringMap<bool> isForPython;
  for (json::Value &value : *setups) {
    json::Object *setup = value.getAsObject();
    json::Array *rules = setup ? setup->getArray("substitutions") : nullptr;
    if (rules == nullptr)
      continue;
    std::string obstacle;
    for (json::Value &rule : std::exchange(*rules, {})) {
      std::vector<std::string> pair = textsOf(&rule);
      std::string pattern = pair.empty() ? "" : pair.front();
      auto [known, isNew] = isForPython.try_emplace(pattern);
      if (isNew)
        known->second = needsPython(pattern);
      // Quote the pattern in the encoding of lit's answer, which it goes into.
      if (known->second)
        obstacle =
            fmt::format("the suite's substitution for '{}'",
                        rule.getAsArray()->front().getAsString().value_or(""));
      else
        rules->push_back(std::move(rule));
    }
    if (!obstacle.empty())
      (*setup)["obstacle"] = obstacle;
  }
}

Expected<std::vector<LitAnswerForFolder>>
askAbout(exec::LitServer &lit, ArrayRef<LitQuestionAboutFolder> questions,
         std::chrono::seconds timeout, CacheStore *cache) {
  std::optional<SuiteCacheEntry> entry;
  if (cache != nullptr)
    if (std::optional<json::Object> saved =
            entry.emplace(*cache, lit.call(), questions, timeout).find())
      return readAnswer(*saved, questions.size());

  exec::LitRequest request("describe");
  for (const LitQuestionAboutFolder &question : questions)
    request.add("folder", question.folder).add("top", question.top);
  Expected<json::Object> answer = lit.ask(std::move(request), timeout);
  if (!answer)
    return answer.takeError();
  dropPatternsForPython(*answer);
  Expected<std::vector<LitAnswerForFolder>> folders =
      readAnswer(*answer, questions.size());
  auto hasFailed = [](const LitAnswerForFolder &folder) {
    return folder.failure.has_value();
  };
  // If the answer cannot be kept, the next call asks again.
  if (entry && folders && llvm::none_of(*folders, hasFailed))
    llvm::consumeError(entry->store(lit, std::move(*answer)));
  return folders;
}

/// Moves a question up to the nearest folder with a lit configuration. lit
/// gives a folder without a configuration file the configuration of its parent.
/// So all folders below share one saved answer.
LitQuestionAboutFolder widen(const LitQuestionAboutFolder &question) {
  StringRef folder = question.folder;
  while (!folder.empty() && !hasLitConfiguration(folder))
    folder = llvm::sys::path::parent_path(folder);
  if (folder.empty())
    return question;
  bool startsAbove = question.top.empty() || isWithin(folder, question.top);
  return {folder.str(), startsAbove ? question.top : folder.str()};
}

/// Turns the `answer` about the folder `asked` into one about the folder of
/// `question`, which lies below it.
LitAnswerForFolder descend(LitAnswerForFolder answer, std::string asked,
                           const LitQuestionAboutFolder &question) {
  llvm::SmallVector<StringRef> names;
  StringRef(question.folder)
      .drop_front(asked.size())
      .split(names, '/', /*MaxSplit=*/-1, /*KeepEmpty=*/false);
  for (StringRef name : answer.setup ? names : decltype(names)()) {
    bool isSearched = question.top.empty() || isWithin(asked, question.top);
    if (isSearched && llvm::is_contained(answer.excludes, name))
      return {};
    asked = inside(asked, name);
    answer.pathInSuite += name.str() + "/";
    answer.executionFolder = inside(answer.executionFolder, name);
  }
  return answer;
}

} // namespace

bool LitAnswerForFolder::passesOver(StringRef name) const {
  if (!setup)
    return !failure && !isOutside;
  // Compare the end of the name and not its extension, since one of lit's
  // suffixes may have several dots, as `.pass.cpp` does.
  auto endsName = [&](StringRef suffix) { return name.ends_with(suffix); };
  return llvm::is_contained(excludes, name) ||
         (!suffixes.empty() && llvm::none_of(suffixes, endsName));
}

Expected<std::vector<LitAnswerForFolder>> readAnswer(const json::Object &answer,
                                                     size_t count) {
  const json::Array *setups = answer.getArray("setups");
  const json::Array *records = answer.getArray("folders");
  if (setups == nullptr || records == nullptr || records->size() != count)
    return malformed();

  LitAnswerReader reader(*setups);
  std::vector<LitAnswerForFolder> folders;
  for (const json::Value &record : *records) {
    if (record.getAsObject() == nullptr)
      return malformed();
    if (Error error = reader.readFolder(*record.getAsObject())
                          .moveInto(folders.emplace_back()))
      return error;
  }
  return folders;
}

Expected<std::vector<LitAnswerForFolder>>
askLit(exec::LitServer &lit, ArrayRef<LitQuestionAboutFolder> questions,
       std::chrono::seconds timeout, CacheStore *cache) {
  // If lit has started recheck, ask it about exactly these folders and not
  // their parents. It knows only the folders of the tests that it is running.
  if (lit.call().isRunning)
    return askAbout(lit, questions, timeout, /*cache=*/nullptr);

  std::vector<LitQuestionAboutFolder> widened;
  for (const LitQuestionAboutFolder &question : questions)
    widened.push_back(widen(question));
  std::vector<LitQuestionAboutFolder> distinct = widened;
  llvm::sort(distinct);
  distinct.erase(llvm::unique(distinct), distinct.end());
  Expected<std::vector<LitAnswerForFolder>> answers =
      askAbout(lit, distinct, timeout, cache);
  if (!answers)
    return answers;

  std::vector<LitAnswerForFolder> folders;
  for (auto [question, wide] : llvm::zip_equal(questions, widened))
    folders.push_back(descend(
        (*answers)[llvm::lower_bound(distinct, wide) - distinct.begin()],
        wide.folder, question));
  return folders;
}

} // namespace recheck::config
