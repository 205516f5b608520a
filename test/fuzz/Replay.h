// A workbench whose tools print sections of the fuzzer's input.
#pragma once

#include "Fuzz.h"
#include "recheck/engine/Driver.h"
#include "recheck/kinds/Kinds.h"
#include "recheck/support/Files.h"

namespace recheck {

/// A command prints the first section, or with `-outN` section N. A dump, a
/// rerun and a question print the last. Below a `@@` line stands what goes to
/// the standard error. `<test>` and `<folder>` become the command's own paths.
class Replay final : public exec::Executor {
public:
  Replay(StringRef outputs, std::chrono::seconds matchTime, unsigned release)
      : matcher(matchTime) {
    do
      sections.push_back(consumeSection(outputs));
    while (!outputs.empty());
    // Any program will do, since none is started.
    std::map<std::string, std::string> programs;
    for (const char *tool : {"opt", "llc", "clang", "llvm-mc", "llvm-mca",
                             "tool", "split-file", "git", "sh"})
      programs[tool] = "/bin/sh";
    settings.release = release;
    settings.toolchain = std::make_shared<exec::Toolchain>(
        *this, std::vector{folder.path()}, std::move(programs),
        ArrayRef<std::string>());
  }

  Expected<PipelineResult> run(const exec::PipelineJob &job) override {
    std::string text = sectionFor(job).str();
    for (StringRef word : job.stages.front().arguments)
      if (word.starts_with("/") && word.contains("/test."))
        text = replaceAll(text, "<test>", word);
    text = replaceAll(text, "<folder>", job.options.folder);
    auto [output, errors] = StringRef(text).split("@@\n");
    StringRef command = job.description;
    PipelineResult result{
        output.str(), errors.str(),
        std::vector<ExitStatus>(job.stages.size(),
                                {command.starts_with("not ") ? 1 : 0})};
    if (command.contains("2>&1"))
      result.output += std::exchange(result.errors, {});
    if (job.options.onOutput)
      job.options.onOutput(std::exchange(result.output, {}));
    return result;
  }

  engine::TestVersion addTest(StringRef extension, StringRef text) const {
    engine::TestVersion test{folder.path() + "/test" + extension.str(),
                             text.str()};
    putFile(test.path, test.text);
    return test;
  }

  ScratchFolder folder = llvm::cantFail(ScratchFolder::create());
  engine::SuiteSettings settings;
  WorkerPool pool{1};
  filecheck::Matcher matcher;
  engine::TestEnvironment env{kinds::allKinds(), settings, *this, pool,
                              matcher};

private:
  StringRef sectionFor(const exec::PipelineJob &job) const {
    StringRef command = job.description;
    bool isRerun =
        command.contains("/test.") && !command.contains(folder.path());
    if (command.empty() || command.contains("-ast-dump") || isRerun)
      return sections.back();
    size_t number = 0;
    command.split(" -out").second.consumeInteger(10, number);
    return sections[number < sections.size() ? number : 0];
  }

  std::vector<StringRef> sections;
};

/// Whether a RUN line may have a path with a wildcard, which would walk the
/// machine's folders.
inline bool mayWalkFolders(StringRef test) {
  auto directives = llvm::expectedToOptional(lit::parseDirectives(test));
  return directives &&
         llvm::any_of(*directives, [](const lit::Directive &directive) {
           return containsAny(directive.text, {"*", "?"}) &&
                  StringRef(directive.text).count('/') > 1;
         });
}

/// Of any kind, since the output may choose another than the one asked for.
inline Expected<testfile::HeaderOptionUses> parseCheckOptions(StringRef text) {
  std::vector<const testfile::HeaderOptionSpec *> options =
      testfile::offeredOptions();
  llvm::append_range(options, testfile::optionsNamed("--version"));
  return parseOptions(text, options);
}

/// Blanks may change, and so may comments, which RUN lines and checks are. A
/// `renamed` prefix may also stand in a definition, or in a check after code.
inline void requireSourceKept(const engine::Proposal &proposal,
                              StringRef renamed = "") {
  if (proposal.generation()) {
    const engine::TestWithOutputs &observed = *proposal.generation()->observed;
    if (observed.isExpanded || observed.setup.options.unique ||
        observed.setup.options.sort)
      return;
  }
  auto mayBeRenamed = [&](StringRef text) {
    return !renamed.empty() && text.contains(renamed) &&
           (text.contains("DEFINE:") || filecheck::hasDirective(text, renamed));
  };
  llvm::StringMap<int> spare;
  for (const Line &line : proposal.after().lines())
    ++spare[StringRef(line.text).trim()];
  for (const Line &line : proposal.before().lines())
    if (StringRef text = StringRef(line.text).trim();
        !line.owner && !text.empty() && !text.contains("RUN:") &&
        !startsWithAny(text, {";", "#", "//"}) && !mayBeRenamed(text))
      require(spare[text]-- > 0, "no line of source is lost");
}

} // namespace recheck
