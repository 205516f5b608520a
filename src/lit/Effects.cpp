#include "recheck/lit/Effects.h"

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

/// Whether `program` is a script or an interpreter.
bool isScript(StringRef program) {
  return program == "sh" || program.ends_with(".sh") ||
         program.ends_with(".py") ||
         startsWithAny(program, {"bash", "perl", "python"});
}

bool isSedInPlace(const Command &command) {
  return llvm::any_of(command.words, [](StringRef word) {
    return word.starts_with("--") ? word.starts_with("--in-place")
                                  : word.consume_front("-") &&
                                        word.take_while(isAlpha).contains('i');
  });
}

/// Whether `command` writes only where an option or its last operand says.
bool readsOperands(const Command &command) {
  StringRef name = command.role.empty() ? command.name() : command.role;
  // Without `-o`, these tools write a file beside their input.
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

/// Whether `option` may name an output file, as `-o`, `-MF` and
/// `--pass-remarks-output` do.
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
