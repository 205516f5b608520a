#include "FileUse.h"

#include "recheck/support/Text.h"

#include "llvm/Support/Path.h"

namespace recheck::lit {
namespace {

/// The `%t...` path in `word`, or an empty string.
StringRef temporaryIn(StringRef word) {
  return word.substr(word.find(placeholder::temporary)).take_until([](char c) {
    return c == ',' || c == globMark || c == ' ' || c == ';';
  });
}

/// Whether it changes the files that it is given, whatever they are called.
bool editsOperands(const Command &command) {
  return isSedInPlace(command) ||
         llvm::is_contained({"tee", "touch", "mkdir", "rm", "mv", "chmod"},
                            command.name());
}

/// These change a binary in place, also while FileCheck reads their messages.
bool editsBinaries(StringRef program) {
  program.consume_front("llvm-");
  return llvm::is_contained({"ar", "bitcode-strip", "dsymutil",
                             "install-name-tool", "lib", "lipo", "objcopy",
                             "ranlib", "strip"},
                            program);
}

/// Whether a file that the test has written says what to work on, as in
/// `llvm-strip @%t.rsp` and `llvm-ar -M < %t.mri`.
bool readsResponseFile(const Command &command) {
  return llvm::any_of(command.words,
                      [](StringRef word) {
                        return word.consume_front("@") && isPrivateFile(word);
                      }) ||
         command.name() == "xargs" ||
         (editsBinaries(command.name()) && command.has("M"));
}

bool hidesItsFiles(const Command &command, bool setUp, bool mayEdit) {
  return (setUp && isScript(command.name())) ||
         (mayEdit && readsResponseFile(command));
}

/// `-S` and `-c` take no value, so what follows them is an input.
bool takesValue(StringRef word) {
  return word.starts_with('-') && !word.contains('=') && word != "-S" &&
         word != "-c";
}

void addOutput(StringRef path, FileUse &use) {
  if (path != "-" && !path.starts_with("/dev/"))
    use.overwritten.push_back(plainPath(path));
}

void addRedirect(const Redirect &redirect, FileUse &use) {
  StringRef path = plainPath(redirect.target);
  if (redirect.mode == Redirect::Mode::Write)
    addOutput(path, use);
  if (redirect.mode == Redirect::Mode::Append)
    use.maybeWritten.push_back(path);
  if (redirect.mode == Redirect::Mode::Read && isPrivateFile(path))
    use.inputs.push_back(path);
  if (redirect.mode == Redirect::Mode::Read ||
      redirect.mode == Redirect::Mode::Append)
    use.maybeRead.push_back(path);
}

void addCommand(const Command &command, bool setUp, FileUse &use) {
  use.changesShell |=
      llvm::is_contained({"cd", "pushd", "popd", "export"}, command.name());
  StringRef output = command.valueOf("o");
  if (!output.empty())
    addOutput(output, use);
  bool copies =
      llvm::is_contained({"cp", "mv", "ln", "split-file"}, command.name());
  if (copies)
    use.maybeWritten.push_back(plainPath(command.words.back()));
  for (const Redirect &redirect : command.redirects)
    addRedirect(redirect, use);
  bool mayEdit = output.empty() && (setUp || editsBinaries(command.name()));
  use.runsScript |= hidesItsFiles(command, setUp, mayEdit);
  bool edits = editsOperands(command);
  use.derivesNames |= mayEdit && !edits && !copies && use.overwritten.empty();

  for (auto [before, whole] :
       llvm::zip(command.words, llvm::drop_begin(command.words))) {
    StringRef word = whole;
    if (word.end() == output.end())
      continue;
    bool isOption = word.starts_with("-");
    StringRef path = temporaryIn(word);
    if (path.empty())
      path = isOption ? word.split('=').second : word.ltrim('@');
    if (path = plainPath(path); path.empty())
      continue;
    use.maybeRead.push_back(path);
    bool isFile = isPrivateFile(path);
    if ((edits && !isOption) ||
        (path.starts_with(placeholder::temporary) && (mayEdit || isOption)))
      use.maybeWritten.push_back(path);
    if (!isFile || edits || (copies && &whole == &command.words.back()))
      continue;
    if (isOption || takesValue(before))
      use.optionValues.push_back(path);
    else
      use.inputs.push_back(path);
  }
}

} // namespace

FileUse fileUseOf(const Step &step) {
  FileUse use;
  for (const Command &command : step.pipeline.commands)
    addCommand(command, !step.endsInFileCheck, use);
  // A program that an earlier step has built.
  for (const Command &command : step.pipeline.commands)
    if (StringRef program = command.words.front();
        program != command.name() ||
        program.starts_with(placeholder::temporary))
      use.maybeRead.push_back(plainPath(program));
  return use;
}

bool isScript(StringRef program) {
  return program == "sh" || program.ends_with(".sh") ||
         program.ends_with(".py") ||
         startsWithAny(program, {"bash", "perl", "python"});
}

bool isSedInPlace(const Command &command) {
  return command.name() == "sed" &&
         llvm::any_of(command.words, [](StringRef word) {
           return word.starts_with("--")
                      ? word.starts_with("--in-place")
                      : word.consume_front("-") &&
                            word.take_while(isAlpha).contains('i');
         });
}

StringRef plainPath(StringRef path) {
  return llvm::sys::path::remove_leading_dotslash(path).rtrim('/');
}

bool isPrivateFile(StringRef word) {
  if (word.starts_with(placeholder::temporary) ||
      word.starts_with(placeholder::sourceName))
    return true;
  // `out/a.s` and `*.o`, but neither `macosx10.9` nor `s/a.b/c/`.
  StringRef extension = word.rsplit('.').second;
  return !word.starts_with("/") && consistsOf(extension, isWordChar) &&
         isAlpha(extension.front()) && consistsOf(word, [](char c) {
           return isWordChar(c) || c == globMark ||
                  StringRef("./+-*?").contains(c);
         });
}

} // namespace recheck::lit
