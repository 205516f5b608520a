// From a test and its compilers' output to the new test, for every kind that
// needs no further command.
//
// An input reads `KIND ARGUMENTS`, a line of options, the test, and the output
// of each of two RUN lines, with `@@@` lines between the last three.

#include "Fuzz.h"
#include "recheck/kinds/Registry.h"
#include "recheck/support/Text.h"
#include "recheck/update/Draft.h"

#include <array>

namespace recheck {
namespace {

constexpr StringLiteral separator = "@@@\n";

/// The kinds ask for a runner, though these never use it.
struct Idle {
  lit::Plan plan;
  exec::ProcessExecutor executor;
  exec::Toolchain toolchain{executor, {}};
  WorkerPool pool{1};
  std::unique_ptr<exec::Runner> runner = cantFail(
      exec::Runner::create(plan, {"/test.ll"}, toolchain, executor, pool));
};

Error readOptions(StringRef text, const Script &script, TestSetup &setup) {
  Expected<OptionUses> uses = parseOptions(text, offeredOptions());
  if (!uses)
    return uses.takeError();
  setup.kind = &kindFor(script.kind);
  setup.options.version = static_cast<int>(text.size() % 7) + 1;
  setup.format =
      resolveFormat(oldestRelease + (text.size() % 3), setup.options.version);
  if (Error error = applyOptions(*uses, setup.options))
    return error;
  return LineFilter::compile(setup.options.filters).moveInto(setup.filter);
}

Error draft(const TestSetup &setup, std::vector<Run> runs) {
  Expected<Sections> sections = Section::divide(setup, std::move(runs));
  if (!sections)
    return sections.takeError();
  Diagnostics diagnostics;
  for (const auto &section : *sections) {
    if (Error error = section->split(setup, diagnostics))
      return error;
    if (Error error =
            setup.kind->outline(section->runs, section->context, diagnostics)
                .moveInto(section->outline))
      return error;
  }
  if (Error error = makeDraft(setup, *sections, {}).takeError())
    return error;
  return makeDraft(setup, *sections, {true, true, true}).takeError();
}

} // namespace

Error fuzz(StringRef input) {
  static Idle idle;
  auto [kindName, argument] = consumeLine(input).split(' ');
  const Script *script = findKind(kindName);
  if (script == nullptr || (script->tool != "opt" && script->tool != "llc"))
    return Error::success();
  TestSetup setup{.path = script->kind == KindId::MIR ? "test.mir" : "test.ll",
                  .fresh = true,
                  .runner = idle.runner.get(),
                  .pool = &idle.pool};
  if (Error error = readOptions(consumeLine(input), *script, setup))
    return error;
  auto [test, printed] = input.split(separator);
  setup.lines = TestFile(test).lines(setup.kind->traits.syntax);

  auto [first, second] = printed.split(separator);
  std::array outputs{exec::Output{first.str()},
                     exec::Output{(second.empty() ? first : second).str()}};
  std::array sources{lit::CheckRun{.check = {.prefixes = {"CHECK", "A"}}},
                     lit::CheckRun{.check = {.prefixes = {"CHECK", "B"}}}};
  lit::Command compiler{{script->tool.str(), argument.str()}};
  std::vector<Run> runs;
  for (auto [source, output] : llvm::zip(sources, outputs))
    runs.push_back(
        {&source, &compiler, setup.kind, source.check.prefixes, &output});
  return draft(setup, std::move(runs));
}

} // namespace recheck
