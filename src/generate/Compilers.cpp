#include "Compilers.h"

#include "recheck/support/Diagnostic.h"
#include "recheck/support/Text.h"

#include "llvm/ADT/StringExtras.h"

namespace recheck::generate {

Expected<CompilersForNewTest>
CompilersForNewTest::create(exec::Toolchain &toolchain,
                            exec::Executor &executor,
                            std::chrono::seconds timeout) {
  Expected<ScratchFolder> folder = ScratchFolder::create();
  if (!folder)
    return folder.takeError();
  return CompilersForNewTest(toolchain, executor, std::move(*folder), timeout);
}

Expected<PipelineResult> CompilersForNewTest::attempt(const ToolCall &call,
                                                      StringRef input) const {
  std::string path = scratchPath("input");
  ProgramToStart process{.arguments = call,
                         // Turn off the symbolizing of a crash's stack, which
                         // takes seconds.
                         .environment = {"LLVM_DISABLE_SYMBOLIZATION=1"},
                         .redirects = {{Redirect::Mode::Read, 0, path}}};
  if (Error error = toolchain.find(call.front()).moveInto(process.program))
    return error;
  // Pass the full path as `argv[0]`, from which clang finds its headers.
  process.arguments.front() = process.program;
  // Tell llc that the input is MIR. Without a file name, it would take it for
  // IR.
  if (llvm::any_of(
          call, [](StringRef word) { return word.starts_with("-run-pass"); }))
    process.arguments.emplace_back("-x=mir");
  if (Error error = writeScratchFile(path, input))
    return locate(std::move(error), wholeFile, path);
  return executor.run({{process}, {.timeout = timeout}});
}

Expected<std::string> CompilersForNewTest::run(const ToolCall &call,
                                               StringRef input,
                                               StringRef inputName) const {
  Expected<PipelineResult> result = attempt(call, input);
  if (!result)
    return result.takeError();
  if (result->statuses.front().succeeded())
    return std::move(result->output);
  return makeError(ErrorCode::ToolFailed, unplaced, "{} {}", call.front(),
                   result->statuses.front().describe())
      .withHint("{}", replaceAll(complaintOf(*result), "<stdin>", inputName));
}

Expected<ExitStatus>
CompilersForNewTest::runForLong(const ToolCall &call,
                                function_ref<bool(StringRef)> onOutput) const {
  ProgramToStart process{.arguments = call,
                         .environment = {"TMPDIR=" + folder.path()},
                         .redirects = {{Redirect::Mode::Duplicate, 2, "1"}}};
  if (Error error = toolchain.find(call.front()).moveInto(process.program))
    return error;
  Expected<PipelineResult> result = executor.run(
      {{process}, {.timeout = std::chrono::weeks(1), .onOutput = onOutput}});
  if (!result)
    return result.takeError();
  return result->statuses.front();
}

std::optional<std::string>
CompilersForNewTest::outputsFor(const RunLineRecipe &recipe,
                                StringRef input) const {
  std::string outputs;
  for (const ToolCall &call : recipe.calls()) {
    auto result = llvm::expectedToOptional(attempt(call, input));
    if (!result || !result->statuses.front().succeeded())
      return std::nullopt;
    outputs += checkedOutputOf(call, *result);
  }
  return outputs;
}

Error CompilersForNewTest::checkOptions(const RunLineRecipe &recipe) const {
  // The extension of this empty file tells clang the language.
  std::string emptySource = scratchPath("empty" + recipe.sourceExtension);
  if (Error error =
          recipe.testsClang() ? writeFile(emptySource, "") : Error::success())
    return locate(std::move(error), wholeFile, emptySource);
  for (const ToolCall &call : recipe.calls()) {
    ToolCall whole = call;
    if (recipe.testsClang())
      llvm::append_values(whole, "-emit-llvm", "-o", "-", emptySource);
    Expected<PipelineResult> result = attempt(whole, "");
    if (!result)
      return result.takeError();
    // Look at the messages as well as the exit status. The tools only warn of
    // an unknown CPU or feature, and opt only warns of an unknown triple.
    StringRef errors = result->errors;
    if (!result->statuses.front().succeeded() ||
        errors.contains("is not a recognized") ||
        errors.contains("unrecognized architecture") ||
        errors.contains("failed to create target machine"))
      return makeError(ErrorCode::ToolFailed, unplaced,
                       "the options of '{}' are not valid",
                       llvm::join(call, " "))
          .withHint("{}", complaintOf(*result));
  }
  return Error::success();
}

Expected<bool>
CompilersForNewTest::needsGlobalIsel(const RunLineRecipe &recipe) const {
  // Ask llc which passes it runs under each instruction selector, so that
  // recheck needs no list of every target's passes.
  auto runsPass = [&](StringRef selector, StringRef pass) -> Expected<bool> {
    ToolCall call{"llc", "-debug-pass=Arguments", selector.str()};
    llvm::append_range(call, recipe.targets.front().options());
    Expected<PipelineResult> result = attempt(call, "");
    if (!result)
      return result.takeError();
    return StringRef(replaceAll(result->errors, "\n", " "))
        .contains((" -" + pass + " ").str());
  };
  StringRef pass = StringRef(recipe.machinePass).split(',').first;
  Expected<bool> runsWithout = runsPass("-global-isel=0", pass);
  if (!runsWithout)
    return runsWithout.takeError();
  return *runsWithout ? false : runsPass("-global-isel", pass);
}

const std::string &checkedOutputOf(const ToolCall &call,
                                   const PipelineResult &result) {
  return printsAnalysis(call) ? result.errors : result.output;
}

std::string complaintOf(const PipelineResult &result) {
  constexpr size_t mostLines = 8;
  std::vector<StringRef> lines;
  for (StringRef line : splitLines(result.errors)) {
    if (line.starts_with("PLEASE ") || line.starts_with("Stack dump") ||
        lines.size() == mostLines)
      break;
    // Drop the tool's own path from the start of its message.
    if (line.starts_with("/") && line.split(' ').first.ends_with(":") &&
        line.split(": ").first.count(':') == 0)
      line = line.split(": ").second;
    if (!line.empty() && !llvm::is_contained(lines, line))
      lines.push_back(line);
  }
  return llvm::join(lines, "\n  ");
}

} // namespace recheck::generate
