#include "FileCheckCall.h"

#include "recheck/support/Diagnostic.h"
#include "recheck/support/FileDependencies.h"
#include "recheck/support/Files.h"
#include "recheck/support/Text.h"

#include "llvm/Support/CommandLine.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/StringSaver.h"

namespace path = llvm::sys::path;

namespace recheck::lit {
namespace {

using Words = std::vector<std::string>;

constexpr unsigned maxArgumentFiles = 64;

/// Splits `text` into arguments, as LLVM's tools split an environment variable
/// or a response file.
Words tokenize(StringRef text) {
  llvm::BumpPtrAllocator allocator;
  llvm::StringSaver saver(allocator);
  llvm::SmallVector<const char *> words;
  llvm::cl::TokenizeGNUCommandLine(text, saver, words);
  return {words.begin(), words.end()};
}

/// Replaces each `@file` by the words in the file.
Error expandFiles(Words &words, const FileCheckOptionSources &test) {
  unsigned filesRead = 0;
  for (auto word = words.begin(); word != words.end();) {
    std::string name =
        word->starts_with('@') ? fillSource(word->substr(1), test.path) : "";
    // Give up on an `@file` under `%t` or in the working folder. The test
    // writes that file itself, so it does not exist yet.
    if (name.starts_with(placeholder::temporary) ||
        (!name.empty() && !path::is_absolute(name) &&
         (word == words.begin() || !word[-1].starts_with('-') ||
          StringRef(word[-1]).contains('='))))
      return makeError(ErrorCode::Unsupported, unplaced,
                       "FileCheck's options in '{}'", spellPlaceholders(name));
    // Leave other words as they are. In `--implicit-check-not @f`, the `@f` is
    // the option's value and names no file.
    if (!path::is_absolute(name)) {
      ++word;
      continue;
    }
    if (++filesRead > maxArgumentFiles)
      return makeError(ErrorCode::Limit, unplaced,
                       "FileCheck's options are in more than {} files; one may "
                       "name itself",
                       maxArgumentFiles);
    if (test.dependencies != nullptr)
      test.dependencies->add(name);
    Expected<std::string> text = readFile(name);
    if (!text)
      return makeError(ErrorCode::BadInput, unplaced,
                       "FileCheck's options {}: {}", name,
                       toString(text.takeError()));
    Words more = tokenize(*text);
    word = words.insert(words.erase(word), more.begin(), more.end());
  }
  return Error::success();
}

} // namespace

std::string fileCheckOptionsAfter(ArrayRef<std::string> changes,
                                  std::string options) {
  for (StringRef change : changes)
    if (auto [name, value] = change.split('=');
        name == "FILECHECK_OPTS" || change == clearEnvironment)
      options = value;
  return options;
}

Expected<filecheck::CallOptions>
readFileCheckCall(const Command &command,
                  const FileCheckOptionSources &context) {
  StringRef test = context.path;
  Words words = tokenize(
      fileCheckOptionsAfter(command.environment, context.fileCheckOptions));
  llvm::append_range(words, llvm::drop_begin(command.words));
  for (std::string &word : words)
    std::erase(word, globMark);
  if (Error error =
          test.empty() ? Error::success() : expandFiles(words, context))
    return error;

  filecheck::CallOptions call;
  if (Error error =
          filecheck::parseCall(words, context.unknownOptions).moveInto(call)) {
    Diagnostic fault = toDiagnostics(std::move(error)).front();
    fault.message = spellPlaceholders(fault.message);
    for (StringRef word : words)
      if (StringRef name = findUnknownSubstitution(word); !name.empty())
        fault.hint = fmt::format(
            "define '{}' under 'substitutions' in .recheck.yaml", name);
    return fault;
  }
  for (const Redirect &redirect : command.redirects)
    if (call.inputFile.empty() && redirect.mode == Redirect::Mode::Read)
      call.inputFile = redirect.target;

  return call;
}

} // namespace recheck::lit
