#include "recheck/lit/Effects.h"

#include "FileUse.h"
#include "recheck/lit/Substitutions.h"
#include "recheck/support/Text.h"

namespace recheck::lit {
namespace {

bool leadsElsewhere(StringRef word) {
  if (word.contains(placeholder::source) ||
      word.contains(placeholder::sourceFolder) || word.contains("../"))
    return true;
  if (word.starts_with("-"))
    word = word.split('=').second;
  return word == ".." || (word.starts_with("/") && !word.starts_with("/dev/"));
}

/// Whether it writes only where an option or its last operand says.
bool readsOperands(const Command &command) {
  StringRef name = command.role.empty() ? command.name() : command.role;
  // Without `-o`, these write beside their input.
  if (llvm::is_contained({"llc", "clang", "llvm-as", "llvm-dis"}, name))
    return command.has("o");
  if (name == "sed")
    return !isSedInPlace(command);
  return !command.role.empty() ||
         llvm::is_contained({"cat", "grep", "head", "tail", "diff", "test",
                             "cp", "split-file", "llvm-link", "llvm-extract",
                             "yaml2obj"},
                            name);
}

/// As do `-o`, `-MF` and `--pass-remarks-output`.
bool mayNameOutput(StringRef option) {
  if (!option.consume_front("-"))
    return false;
  option = option.ltrim('-').take_while(
      [](char c) { return isWordChar(c) || c == '-'; });
  return llvm::is_contained({"o", "t", "MF", "Fo", "Fa"}, option) ||
         llvm::any_of(std::initializer_list<StringRef>{"out", "file", "dir",
                                                       "path", "trace"},
                      [&](StringRef part) { return option.contains(part); });
}

bool ignoresComments(const Command &command) {
  StringRef name = command.name();
  return !command.role.empty() || name.ends_with("-opt") ||
         name.ends_with("-translate") ||
         llvm::is_contained({"cd", "lli", "llvm-as", "llvm-extract",
                             "llvm-link", "llvm-tblgen", "mkdir", "rm",
                             "split-file", "yaml2obj"},
                            name);
}

} // namespace

bool mayReadComments(const Command &command, bool hasParts) {
  auto namesTest = [&](StringRef word) {
    return word.contains(placeholder::source) ||
           (hasParts && isPrivateFile(word));
  };
  return !ignoresComments(command) &&
         (llvm::any_of(command.words, namesTest) ||
          llvm::any_of(command.redirects, [&](const Redirect &redirect) {
            return namesTest(redirect.target);
          }));
}

bool mayWriteElsewhere(const Command &command) {
  for (const Redirect &redirect : command.redirects)
    if (redirect.mode != Redirect::Mode::Read &&
        leadsElsewhere(redirect.target))
      return true;
  if (isScript(command.name()) ||
      (command.role.empty() && command.words.front() != command.name()))
    return true;
  if ((command.name() == "cp" || command.name() == "split-file") &&
      leadsElsewhere(command.words.back()))
    return true;
  for (auto [before, word] :
       llvm::zip(command.words, llvm::drop_begin(command.words)))
    if (leadsElsewhere(word) &&
        (!readsOperands(command) || mayNameOutput(word) ||
         (!StringRef(before).contains('=') && mayNameOutput(before))))
      return true;
  return false;
}

} // namespace recheck::lit
