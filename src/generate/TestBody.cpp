#include "recheck/generate/TestBody.h"

#include "recheck/support/Diagnostic.h"
#include "recheck/support/Pipeline.h"
#include "recheck/support/Text.h"
#include "recheck/testfile/TestFile.h"

namespace recheck {
namespace {

/// The lines that stay: down to the one that ends `gen`.
struct Prologue {
  Lines lines;
  unsigned generatorLine = 0;
};

/// For a `split-file` separator, the name of its part.
std::optional<StringRef> partOpenedBy(StringRef line) {
  if (!line.consume_front("//"))
    line = line.substr(1);
  if (!line.consume_front("---"))
    return std::nullopt;
  return line.trim();
}

bool endsCondition(const Line &line) {
  return StringRef(line.text).starts_with(".endif");
}

Expected<Prologue> findPrologue(const TestFile &file) {
  Lines lines = file.lines(Syntax::Plain);
  auto generator = llvm::find_if(
      lines, [](const Line &line) { return partOpenedBy(line.text) == "gen"; });
  if (generator == lines.end())
    return makeError(Code::BadInput, wholeFile, "'gen' does not exist")
        .withHint("put the commands that print the body in a part that starts "
                  "'#--- gen'");
  unsigned generatorLine = generator->number;
  auto last = std::find_if(generator + 1, lines.end(), [](const Line &line) {
    return partOpenedBy(line.text) || endsCondition(line);
  });
  if (last == lines.end())
    return makeError(
        Code::BadInput, generatorLine,
        "'gen' should be followed by another part (---) or .endif");
  lines.erase(last + 1, lines.end());
  return Prologue{std::move(lines), generatorLine};
}

Expected<PipelineResult> runIn(const ScratchFolder &folder,
                               std::vector<std::string> arguments,
                               exec::Toolchain &toolchain,
                               exec::Executor &executor) {
  // These keep clang's version and the folder's name out of its output.
  Process process{.arguments = std::move(arguments),
                  .environment = {toolchain.pathVariable(),
                                  "CCC_OVERRIDE_OPTIONS=#^-fno-ident",
                                  "PWD=/proc/self/cwd"}};
  if (Error error =
          toolchain.find(process.arguments.front()).moveInto(process.program))
    return error;
  return executor.run({{process}, {.folder = folder.path()}});
}

Expected<ScratchFolder> unpack(const Prologue &prologue,
                               exec::Toolchain &toolchain,
                               exec::Executor &executor) {
  std::string text;
  for (const Line &line : prologue.lines)
    if (&line != &prologue.lines.back() || !endsCondition(line))
      text += line.text + "\n";
  Expected<ScratchFolder> input = ScratchFolder::create();
  if (!input)
    return input;
  if (Error error = writeFile(input->path() + "/test", text))
    return error;
  Expected<ScratchFolder> parts = ScratchFolder::create();
  if (!parts)
    return parts;
  Expected<PipelineResult> result =
      runIn(*input, {"split-file", "test", parts->path()}, toolchain, executor);
  if (!result)
    return result.takeError();
  if (!result->statuses.front().succeeded())
    return makeError(Code::BadInput, wholeFile, "cannot unpack the parts: {}",
                     StringRef(result->errors).trim());
  return parts;
}

} // namespace

Expected<ScratchFolder> unpackGenerator(StringRef test,
                                        exec::Toolchain &toolchain,
                                        exec::Executor &executor) {
  Expected<Prologue> prologue = findPrologue(TestFile(test));
  if (!prologue)
    return prologue.takeError();
  return unpack(*prologue, toolchain, executor);
}

Expected<std::string> regenerateBody(StringRef test, exec::Toolchain &toolchain,
                                     exec::Executor &executor,
                                     llvm::raw_ostream &log) {
  TestFile file(test);
  Expected<Prologue> prologue = findPrologue(file);
  if (!prologue)
    return prologue.takeError();
  Expected<ScratchFolder> folder = unpack(*prologue, toolchain, executor);
  if (!folder)
    return folder.takeError();
  unsigned line = prologue->generatorLine;
  Expected<PipelineResult> result =
      runIn(*folder, {"sh", "-eu", "gen"}, toolchain, executor);
  if (!result)
    return locate(result.takeError(), line);
  log << result->errors;
  if (ExitStatus status = result->statuses.front(); !status.succeeded())
    return makeError(Code::BadInput, line, "'gen' failed: it {}",
                     status.describe())
        .withHint("--shell opens a shell among the parts");
  if (result->output.empty())
    return makeError(Code::BadInput, line, "stdout is empty; forgot -o - ?");

  std::string text = file.join(prologue->lines);
  if (!StringRef(text).ends_with("\r\n"))
    return text + result->output;
  return text +
         replaceAll(replaceAll(result->output, "\r\n", "\n"), "\n", "\r\n");
}

} // namespace recheck
