#include "recheck/edits/Rewrites.h"

#include "recheck/engine/Model.h"
#include "recheck/support/Diagnostic.h"
#include "recheck/support/Files.h"
#include "recheck/support/Pipeline.h"
#include "recheck/support/Text.h"
#include "recheck/testfile/Parts.h"
#include "recheck/testfile/TestFile.h"

namespace recheck::edits {
namespace {

using testfile::TestFile;

/// The top of the test, which stays when the body is regenerated: all lines
/// down to the one that ends the `split-file` part `gen`.
struct TextAboveGeneratedBody {
  Lines lines;
  unsigned generatorLine = 0;
};

bool endsCondition(const Line &line) {
  return StringRef(line.text).starts_with(".endif");
}

Expected<TextAboveGeneratedBody> findPrologue(const TestFile &file) {
  Lines lines = trimmed(file.lines());
  auto generator = llvm::find_if(lines, [](const Line &line) {
    return testfile::partStartedBy(line.text) == "gen";
  });
  if (generator == lines.end())
    return makeError(ErrorCode::BadInput, wholeFile, "'gen' does not exist")
        .withHint("put the commands that print the body in a part that starts "
                  "'#--- gen'");
  unsigned generatorLine = generator->number;
  auto last = std::find_if(generator + 1, lines.end(), [](const Line &line) {
    return testfile::partStartedBy(line.text) || endsCondition(line);
  });
  if (last == lines.end())
    return makeError(
        ErrorCode::BadInput, generatorLine,
        "'gen' should be followed by another part (---) or .endif");
  lines.erase(last + 1, lines.end());
  return TextAboveGeneratedBody{std::move(lines), generatorLine};
}

Expected<PipelineResult> runIn(const std::string &folder,
                               std::vector<std::string> arguments,
                               const TestEnvironment &env) {
  exec::Toolchain &toolchain = *env.settings.toolchain;
  // These variables keep clang's version and the folder's name out of the
  // generated body.
  ProgramToStart process{.arguments = std::move(arguments),
                         .environment = {toolchain.pathVariable(),
                                         "CCC_OVERRIDE_OPTIONS=#^-fno-ident",
                                         "PWD=/proc/self/cwd"}};
  if (Error error =
          toolchain.find(process.arguments.front()).moveInto(process.program))
    return error;
  return env.executor.run(
      {{process}, {.folder = folder, .timeout = env.timeout}});
}

struct UnpackedSplitFileParts {
  TextAboveGeneratedBody prologue;
  ScratchFolder scratch;

  /// The folder that split-file writes the test's parts to. It lies below
  /// `scratch`, since split-file replaces the folder that it is given.
  std::string folder() const { return scratch.path() + "/parts"; }
};

Expected<UnpackedSplitFileParts> unpack(const TestFile &file,
                                        const TestEnvironment &env) {
  Expected<TextAboveGeneratedBody> prologue = findPrologue(file);
  if (!prologue)
    return prologue.takeError();
  std::string text;
  for (const Line &line : prologue->lines)
    if (&line != &prologue->lines.back() || !endsCondition(line))
      text += line.text + "\n";
  Expected<ScratchFolder> scratch = ScratchFolder::create();
  if (!scratch)
    return scratch.takeError();
  if (Error error = writeFile(scratch->path() + "/test", text))
    return error;
  Expected<PipelineResult> result =
      runIn(scratch->path(), {"split-file", "test", "parts"}, env);
  if (!result)
    return result.takeError();
  if (!result->statuses.front().succeeded())
    return makeError(ErrorCode::ToolFailed, wholeFile,
                     "cannot unpack the parts: {}",
                     StringRef(result->errors).trim());
  return UnpackedSplitFileParts{std::move(*prologue), std::move(*scratch)};
}

} // namespace

Expected<Proposal> openShellAmongParts(const TestVersion &test,
                                       const TestEnvironment &env,
                                       llvm::raw_ostream &log) {
  TestFile file(test.text);
  Expected<UnpackedSplitFileParts> parts = unpack(file, env);
  if (!parts)
    return parts.takeError();
  log << fmt::format("the parts are in {} until you leave the shell\n",
                     parts->folder());
  ProgramToStart shell{
      "/bin/sh",
      {"sh", "-c", R"(cd "$1" && exec "${SHELL:-sh}")", "sh", parts->folder()},
      {env.settings.toolchain->pathVariable()}};
  if (Error error = env.executor.run({.stages = {shell}, .interactive = true})
                        .takeError())
    return error;
  return makeError(ErrorCode::NotATest, wholeFile, "no change was asked for");
}

Expected<Proposal> regenerateBody(const TestVersion &test,
                                  const TestEnvironment &env,
                                  llvm::raw_ostream &log) {
  TestFile file(test.text);
  Expected<UnpackedSplitFileParts> parts = unpack(file, env);
  if (!parts)
    return parts.takeError();
  unsigned line = parts->prologue.generatorLine;
  Expected<PipelineResult> result =
      runIn(parts->folder(), {"sh", "-eu", "gen"}, env);
  if (!result)
    return locate(result.takeError(), line);
  log << result->errors;
  if (ExitStatus status = result->statuses.front(); !status.succeeded())
    return makeError(ErrorCode::ToolFailed, line, "'gen' failed: it {}",
                     status.describe())
        .withHint("--shell opens a shell among the parts");
  if (result->output.empty())
    return makeError(ErrorCode::BadInput, line,
                     "stdout is empty; forgot -o - ?");

  Expected<engine::Model> model = readTest(test, env, TestFile::OpenEnd::Close);
  if (!model)
    return model.takeError();
  Lines lines = std::move(parts->prologue.lines);
  for (Line &printed : TestFile(result->output).lines())
    lines.push_back({std::move(printed.text)});
  return Proposal(*model, std::move(lines));
}

} // namespace recheck::edits
