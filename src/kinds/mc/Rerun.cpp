#include "recheck/kinds/mc/Rerun.h"

#include "recheck/kinds/mc/Messages.h"
#include "recheck/kinds/mc/Statements.h"
#include "recheck/support/Files.h"
#include "recheck/support/Text.h"

#include "llvm/ADT/DenseMap.h"

namespace recheck::mc {
namespace {

/// Returns whether any command read the test.
bool replaceInput(std::vector<lit::Command> &commands, StringRef path) {
  bool replaced = false;
  auto replace = [&](std::string &word) {
    if (word != lit::placeholder::source)
      return;
    word = path;
    replaced = true;
  };
  for (lit::Command &command : commands) {
    llvm::for_each(command.words, replace);
    for (Redirect &redirect : command.redirects)
      replace(redirect.target);
  }
  return replaced;
}

/// Makes `commands` print what they would have saved in `file`, and keep their
/// messages apart.
void separateStreams(std::vector<lit::Command> &commands, StringRef file) {
  for (lit::Command &command : commands) {
    std::erase_if(command.redirects, [&](const Redirect &redirect) {
      return redirect.descriptor == 2 ||
             (redirect.descriptor == 1 && redirect.target == file);
    });
    if (!file.empty())
      std::ranges::replace(command.words, file.str(), std::string("-"));
  }
}

Expected<Rerun> runOn(StringRef text, std::vector<lit::Command> commands,
                      const lit::CheckRun &source, exec::Runner &runner) {
  Expected<std::string> path = runner.saveScratchFile(text);
  if (!path)
    return path.takeError();
  if (!replaceInput(commands, *path))
    return makeError(Code::Unsupported, source.directive.line,
                     "cannot tell which line each instruction comes from")
        .withHint("give '%s' to llvm-mc in the pipeline that is checked");
  Expected<PipelineResult> result = runner.runBeside(source, commands);
  if (!result)
    return result.takeError();
  for (auto [command, status] : llvm::zip(commands, result->statuses))
    if (status.signal != 0 && command.expect != lit::Command::Expect::Crash)
      return makeError(Code::ToolCrashed, source.directive.line,
                       "'{}' {} on a rearranged copy of the test",
                       command.name(), status.describe());
  return Rerun{std::move(*path), std::move(result->output),
               std::move(result->errors)};
}

std::vector<unsigned> sourceOrder(ArrayRef<Line> lines, StringRef path) {
  std::vector<unsigned> numbers;
  for (const Statement &statement : findStatements(lines, path))
    numbers.push_back(statement.lines.front().number);
  return numbers;
}

std::string renumber(StringRef output, ArrayRef<Message> messages,
                     ArrayRef<Line> draft) {
  llvm::DenseMap<unsigned, size_t> moved;
  for (auto [index, line] : llvm::enumerate(draft))
    if (line.number != 0)
      moved[line.number] = index + 1;
  std::string text;
  const char *copied = output.begin();
  for (const Message &message : messages)
    if (size_t line = moved.lookup(message.line); line != 0) {
      text.append(copied, message.lineDigits.begin());
      text += std::to_string(line);
      copied = message.lineDigits.end();
    }
  return text.append(copied, output.end());
}

} // namespace

Expected<Rerun> rerun(const lit::CheckRun &source, StringRef text,
                      exec::Runner &runner) {
  std::vector<lit::Command> commands = source.producers;
  separateStreams(commands, source.check.inputFile);
  return runOn(text, std::move(commands), source, runner);
}

Expected<std::string> outputForDraft(const lit::CheckRun &source,
                                     StringRef output, ArrayRef<Line> draft,
                                     const Context &context) {
  std::vector<Message> messages =
      findMessages(output, absolutePath(context.path));
  if ((!context.options.sort && !context.options.unique) ||
      sourceOrder(draft, context.path) ==
          sourceOrder(context.lines, context.path))
    return renumber(output, messages, draft);

  std::string text;
  for (const Line &line : draft)
    text += line.text + "\n";
  bool piped = source.check.inputFile.empty();
  Expected<Rerun> result =
      piped ? runOn(text, source.producers, source, context.runner)
            : rerun(source, text, context.runner);
  if (!result)
    return result.takeError();
  return piped || messages.empty() ? result->printed
                                   : result->errors + result->printed;
}

} // namespace recheck::mc
