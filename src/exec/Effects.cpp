#include "Effects.h"

#include "recheck/lit/Substitutions.h"
#include "recheck/support/Text.h"

namespace recheck::exec {
namespace {

bool leadsElsewhere(StringRef word) {
  if (word.contains(lit::placeholder::source) ||
      word.contains(lit::placeholder::sourceFolder) || word.contains("../"))
    return true;
  if (word.starts_with("-"))
    word = word.split('=').second;
  return word == ".." || (word.starts_with("/") && !word.starts_with("/dev/"));
}

/// Whether it writes only where an option or its last operand says.
bool readsOperands(const lit::Command &command) {
  StringRef name = command.role.empty() ? command.name() : command.role;
  // Without `-o`, these write beside their input.
  if (llvm::is_contained({"llc", "clang", "llvm-as", "llvm-dis"}, name))
    return command.has("o");
  if (name == "sed")
    return llvm::none_of(command.words, [](StringRef word) {
      return word.starts_with("--in-place") ||
             (word.starts_with("-") && !word.starts_with("--") &&
              word.contains('i'));
    });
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

} // namespace

bool mayWriteElsewhere(const lit::Command &command) {
  for (const Redirect &redirect : command.redirects)
    if (redirect.mode != Redirect::Mode::Read &&
        leadsElsewhere(redirect.target))
      return true;
  if (startsWithAny(command.name(), {"sh", "bash", "python", "perl"}) ||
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

} // namespace recheck::exec
