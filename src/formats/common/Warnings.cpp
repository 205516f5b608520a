#include "recheck/formats/Warnings.h"

#include "recheck/exec/Targets.h"
#include "recheck/languages/Triple.h"
#include "recheck/support/Text.h"
#include "recheck/testfile/Ownership.h"

namespace recheck::formats {
namespace {

/// The commands that have made the input of the RUN line's FileCheck.
std::vector<const lit::Command *> commandsOf(const GeneratedRunLine &run) {
  std::vector<const lit::Command *> commands;
  for (size_t step : run.source->earlierSteps)
    for (const lit::Command &command : run.plan->steps[step].pipeline.commands)
      commands.push_back(&command);
  for (const lit::Command &command : run.source->producers)
    commands.push_back(&command);
  return commands;
}

/// Calls `visit` with the text before and after each `phrase` that the RUN line
/// has printed, on either stream.
void forEachMessage(const GeneratedRunLine &run, StringRef phrase,
                    function_ref<void(StringRef, StringRef)> visit) {
  for (StringRef said :
       {StringRef(run.output->errors), StringRef(run.output->text)})
    for (size_t at = said.find(phrase); at != StringRef::npos;
         at = said.find(phrase, at + 1))
      visit(said.take_front(at), said.drop_front(at + phrase.size()));
}

bool generatesCode(const lit::Command &command) {
  if (command.role == "clang")
    return !command.has("fsyntax-only") && !command.has("ast-dump") &&
           !command.has("E");
  return llvm::is_contained({"llc", "llvm-mc", "llvm-mca"}, command.role);
}

std::optional<Diagnostic> findMissingTriple(const GeneratedRunLine &run,
                                            const SourceWithChecks &context) {
  std::vector<const lit::Command *> commands = commandsOf(run);
  auto compiler =
      llvm::find_if(llvm::make_pointee_range(commands), generatesCode);
  if (compiler == llvm::make_pointee_range(commands).end() ||
      !languages::findTriple(context.lines).empty() ||
      llvm::any_of(commands, [](const lit::Command *command) {
        return !exec::namedArchitecture(*command).empty();
      }))
    return std::nullopt;
  StringRef option = compiler->role == "llvm-mc" ? "-triple=" : "-mtriple=";
  if (compiler->role == "clang")
    option = compiler->has("cc1") ? "-triple " : "--target=";
  return makeWarning(run.line,
                     "no target triple is given, so the checks hold only where "
                     "'{}' has the same default target as here",
                     compiler->name())
      .withHint("add one to the RUN line, as in {}x86_64-linux-gnu", option);
}

std::optional<Diagnostic> findDiscardedNames(const GeneratedRunLine &run,
                                             const SourceWithChecks &) {
  for (const lit::Command *command : commandsOf(run))
    if (run.format->traits.instructions == LanguageOfCheckedCode::IR)
      if (auto warning = warnAboutValueNames(*command, run.line))
        return warning;
  return std::nullopt;
}

std::optional<Diagnostic> findFallback(const GeneratedRunLine &run,
                                       const SourceWithChecks &) {
  std::vector<std::string> functions;
  forEachMessage(
      run, "used fallback path for ", [&](StringRef, StringRef rest) {
        functions.push_back(fmt::format("'{}'", rest.split('\n').first.trim()));
      });
  constexpr StringLiteral hint =
      "with -global-isel-abort=1, the test fails if GlobalISel gives up";
  if (!functions.empty())
    return makeWarning(run.line,
                       "GlobalISel fell back to SelectionDAG for {}, so the "
                       "checks describe SelectionDAG's code",
                       listSome(functions))
        .withHint("{}", hint);
  if (llvm::any_of(commandsOf(run), [](const lit::Command *command) {
        return command->valueOf("global-isel-abort") == "0";
      }))
    return makeWarning(
               run.line,
               "GlobalISel may fall back to SelectionDAG without a word, "
               "and the checks would not show it")
        .withHint("{}", hint);
  return std::nullopt;
}

/// Warns about each function of the source that no output has and no check
/// mentions. The test would pass even without the pass that deletes it.
void warnAboutDeleted(ArrayRef<GeneratedRunLine> runs,
                      const SourceWithChecks &context,
                      const languages::TestLanguage &language,
                      Diagnostics &warnings) {
  llvm::StringSet<> printed;
  bool printsFunctions = false;
  for (const GeneratedRunLine &run : runs) {
    if (!run.source->check.implicitCheckNot.empty())
      return;
    printsFunctions |= run.format->hasFunctions();
    for (const OutputUnit &unit : run.units)
      printed.insert(testfile::withoutDetail(unit.name));
  }
  if (!printsFunctions)
    return;
  for (const languages::DefinedFunction &function :
       language.findFunctions(context)) {
    auto mentions = [&](StringRef text) {
      for (size_t at = text.find(function.name); at != StringRef::npos;
           at = text.find(function.name, at + 1))
        if (StringRef after = text.drop_front(at + function.name.size());
            (at == 0 || !llvm::isAlnum(text[at - 1])) &&
            (after.empty() || !isWordChar(after.front())))
          return true;
      return false;
    };
    if (!printed.contains(function.name) &&
        llvm::none_of(runs,
                      [&](const GeneratedRunLine &run) {
                        return mentions(run.output->text);
                      }) &&
        llvm::none_of(context.lines, [&](const Line &line) {
          return line.owner && mentions(line.text);
        }))
      warnings.push_back(
          makeWarning(function.line,
                      "'{}' is not in the output, and no check says so",
                      function.name)
              .withHint("if it is meant to go, give FileCheck "
                        "--implicit-check-not={}",
                        function.name));
  }
}

} // namespace

void warnAboutCommands(ArrayRef<GeneratedRunLine> runs, Diagnostics &warnings) {
  llvm::StringSet<> reported;
  for (const GeneratedRunLine &run : runs) {
    forEachMessage(
        run, "' is not a recognized ", [&](StringRef before, StringRef after) {
          if (StringRef name = before.rsplit('\'').second;
              reported.insert(name).second)
            warnings.push_back(
                makeWarning(run.line, "'{}' ignored the unknown {} '{}'",
                            run.compiler->name(), after.split(' ').first, name)
                    .withHint("the checks describe code generated without it"));
        });
    for (const lit::Command *command : commandsOf(run))
      for (StringRef option : {"mcpu", "march", "mtune", "mattr"})
        if (command->valueOf(option) == "native" &&
            reported.insert(option).second)
          warnings.push_back(
              makeWarning(
                  run.line,
                  "with -{}=native, the checks hold only on a processor "
                  "like this machine's",
                  option)
                  .withHint("name a processor"));
  }
}

std::optional<Diagnostic> warnAboutValueNames(const lit::Command &command,
                                              unsigned line) {
  if (command.role != "clang" || command.has("cc1") ||
      !command.has("emit-llvm") || command.has("fdiscard-value-names") ||
      command.has("fno-discard-value-names"))
    return std::nullopt;
  return makeWarning(line, "clang's driver keeps the names of values only in a "
                           "build with assertions, so the checks may fail in "
                           "another build")
      .withHint("use %clang_cc1, or add -fno-discard-value-names");
}

void warnAboutNewTest(ArrayRef<GeneratedRunLine> runs,
                      const SourceWithChecks &context,
                      const languages::TestLanguage &language,
                      Diagnostics &warnings) {
  for (auto *find : {findMissingTriple, findDiscardedNames, findFallback})
    for (const GeneratedRunLine &run : runs)
      if (std::optional<Diagnostic> warning = find(run, context)) {
        warnings.push_back(std::move(*warning));
        break;
      }
  warnAboutDeleted(runs, context, language, warnings);
}

} // namespace recheck::formats
