#include "Suite.h"

#include "recheck/support/Files.h"
#include "recheck/support/Json.h"
#include "recheck/support/Text.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Program.h"

namespace json = llvm::json;

namespace recheck::config {
namespace {

constexpr StringLiteral helper =
#include "recheck_suite.py.inc"
    ;

/// In the answer, each character stands for a byte.
std::string bytesOf(StringRef text) {
  std::string bytes;
  for (size_t at = 0; at < text.size(); ++at) {
    char byte = text[at];
    if (!llvm::isASCII(byte) && at + 1 < text.size())
      byte = static_cast<char>(((byte & 0x03) << 6) | (text[++at] & 0x3F));
    bytes += byte;
  }
  return bytes;
}

std::string textOf(const json::Value *value) {
  return value != nullptr ? bytesOf(value->getAsString().value_or("")) : "";
}

std::vector<std::string> textsOf(const json::Value *value) {
  std::vector<std::string> texts;
  if (const json::Array *items = value ? value->getAsArray() : nullptr)
    for (const json::Value &item : *items)
      texts.push_back(textOf(&item));
  return texts;
}

Error malformed() {
  return makeError(Code::BadInput, unplaced, "its answer cannot be read");
}

class AnswerReader {
public:
  explicit AnswerReader(const json::Array &setups) : setups(setups) {}

  Expected<SuiteFolder> readFolder(const json::Object &record) {
    SuiteFolder folder;
    if (record.get("excluded") != nullptr)
      return folder;
    if (const json::Value *message = record.get("failure")) {
      auto line = static_cast<unsigned>(record.getInteger("line").value_or(0));
      folder.failure =
          makeError(Code::BadInput, line != 0 ? line : wholeFile,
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
    folder.executionFolder = textOf(record.get("executionFolder"));
    folder.unsupported = record.getBoolean("unsupported") == true;
    folder.suffixes = textsOf(record.get("suffixes"));
    folder.excludes = textsOf(record.get("excludes"));
    return folder;
  }

private:
  Expected<std::shared_ptr<SuiteSetup>> readSetup(const json::Object &record) {
    const json::Array *substitutions = record.getArray("substitutions");
    const json::Object *programs = record.getObject("programs");
    if (substitutions == nullptr || programs == nullptr)
      return malformed();
    std::vector<lit::SuiteRule> rules;
    for (const json::Value &entry : *substitutions) {
      std::vector<std::string> pair = textsOf(&entry);
      if (pair.size() != 2)
        return malformed();
      if (!patterns.contains(pair[0]))
        if (Error error =
                UserRegex::compile(pair[0]).moveInto(patterns[pair[0]]))
          return error;
      rules.push_back({patterns[pair[0]], pair[1]});
    }
    auto setup = std::make_shared<SuiteSetup>();
    setup->rules = std::make_shared<decltype(rules)>(std::move(rules));
    setup->recursionLimit = record.getInteger("recursionLimit");
    for (const auto &[name, path] : *programs)
      setup->programs[bytesOf(name)] = textOf(&path);
    setup->environment = textsOf(record.get("environment"));
    setup->features = textsOf(record.get("features"));
    setup->pipefail = record.getBoolean("pipefail") != false;
    return setup;
  }

  const json::Array &setups;
  std::map<size_t, std::shared_ptr<SuiteSetup>> known;
  std::map<std::string, UserRegex> patterns;
};

/// Fields of the form `key=value`, each ended by a zero.
std::string spellQuestion(const LitCall &call,
                          ArrayRef<FolderQuestion> questions) {
  std::string text;
  auto add = [&](StringRef key, ArrayRef<std::string> values) {
    for (const std::string &value : values)
      text += key.str() + "=" + value + '\0';
  };
  if (call.prefersToolFolders)
    add("preferred", call.toolFolders);
  add("site", call.sites);
  add("build", call.builds);
  for (const FolderQuestion &question : questions) {
    add("folder", question.folder);
    add("top", question.top);
  }
  return text;
}

} // namespace

bool SuiteFolder::passesOver(StringRef name) const {
  if (!setup)
    return !failure;
  // A suffix may have several dots, as `.pass.cpp` does.
  auto endsName = [&](StringRef suffix) { return name.ends_with(suffix); };
  return llvm::is_contained(excludes, name) ||
         (!suffixes.empty() && llvm::none_of(suffixes, endsName));
}

Expected<std::vector<SuiteFolder>> readAnswer(StringRef path, size_t count) {
  Expected<std::string> text = readFile(path);
  if (!text)
    return text.takeError();
  Expected<json::Value> root = parseJson(*text);
  if (!root)
    return root.takeError();
  const json::Object *answer = root->getAsObject();
  const json::Array *setups = answer ? answer->getArray("setups") : nullptr;
  const json::Array *records = answer ? answer->getArray("folders") : nullptr;
  if (setups == nullptr || records == nullptr || records->size() != count)
    return malformed();
  AnswerReader reader(*setups);
  std::vector<SuiteFolder> folders;
  for (const json::Value &record : *records) {
    if (record.getAsObject() == nullptr)
      return malformed();
    if (Error error = reader.readFolder(*record.getAsObject())
                          .moveInto(folders.emplace_back()))
      return error;
  }
  return folders;
}

Expected<std::vector<SuiteFolder>> askLit(const LitCall &call,
                                          ArrayRef<FolderQuestion> questions,
                                          exec::Executor &executor,
                                          std::chrono::seconds timeout) {
  Expected<ScratchFolder> scratch = ScratchFolder::create();
  if (!scratch)
    return scratch.takeError();
  const std::string &folder = scratch->path();
  if (Error error = writeScratchFile(folder + "/lit.cfg.py", helper))
    return error;
  if (Error error = writeScratchFile(folder + "/question",
                                     spellQuestion(call, questions)))
    return error;

  std::vector<std::string> path = call.toolFolders;
  for (StringRef each : llvm::split(std::getenv("PATH"), ':'))
    path.push_back(absolutePath(each));
  Expected<PipelineResult> result =
      executor.run({{Process{call.program,
                             {call.program, folder},
                             {"PATH=" + llvm::join(path, ":")}}},
                    {.timeout = timeout}});
  if (!result)
    return result.takeError();
  if (llvm::sys::fs::exists(folder + "/answer"))
    return readAnswer(folder + "/answer", questions.size());
  StringRef said = StringRef(result->errors).trim();
  return makeError(Code::ToolFailed, unplaced, "it {} before it answered{}{}",
                   result->statuses.front().describe(),
                   said.empty() ? "" : ": ",
                   said.substr(said.rfind('\n') + 1).take_front(400));
}

} // namespace recheck::config
