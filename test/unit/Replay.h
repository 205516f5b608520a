// A workbench whose compilers are recordings, so that no process starts.
#pragma once

#include "Expect.h"
#include "recheck/engine/Gate.h"
#include "recheck/engine/Propose.h"
#include "recheck/kinds/Kinds.h"
#include "recheck/support/Files.h"

#include "llvm/Support/FileSystem.h"

namespace recheck {

/// What a command prints if its line contains `command`.
struct Recording {
  std::string command;
  std::string output;
  int status = 0;
};

class Replay final : public exec::Executor {
public:
  explicit Replay(std::vector<Recording> recordings,
                  const kinds::TestKindCatalog &catalog = kinds::allKinds())
      : recordings(std::move(recordings)),
        env{catalog, settings, *this, pool, matcher} {
    // The tools must be found, although they never run.
    std::vector<StringRef> tools = catalog.tools();
    for (const Recording &recording : this->recordings)
      tools.push_back(StringRef(recording.command).split(' ').first);
    for (StringRef tool : tools) {
      REQUIRE(failureOf(writeScratchFile(pathOf(tool), "")).empty());
      REQUIRE_FALSE(llvm::sys::fs::setPermissions(pathOf(tool),
                                                  llvm::sys::fs::owner_all));
    }
    settings.toolchain =
        std::make_shared<exec::Toolchain>(*this, Strings{pathOf("")});
  }

  Expected<PipelineResult> run(const exec::PipelineJob &job) override {
    ++jobCount;
    for (const Recording &recording : recordings)
      if (StringRef(job.description).contains(recording.command)) {
        if (job.options.onOutput)
          job.options.onOutput(recording.output);
        return PipelineResult{
            recording.output, "",
            std::vector<ExitStatus>(job.stages.size(), {recording.status})};
      }
    return makeError(ErrorCode::MissingTool, unplaced,
                     "nothing is recorded for '{}'", job.description);
  }

  std::string pathOf(StringRef name) const {
    return fmt::format("{}/files/{}", folder.path(), name);
  }

  /// The first two steps.
  Expected<engine::Proposal>
  propose(StringRef name, StringRef text,
          const engine::OptionsForProposingChecks &policy = {}) {
    auto observed = observe({pathOf(name), text.str()}, {}, env);
    if (!observed)
      return observed.takeError();
    unsigned jobsBefore = jobCount;
    Expected<engine::Proposal> proposal = engine::propose(*observed, policy);
    CHECK(jobCount == jobsBefore);
    return proposal;
  }

  Expected<engine::VerifiedTestText>
  gate(StringRef name, const engine::Proposal &proposal,
       const engine::Contract &contract = {}) {
    return engine::gate({pathOf(name), proposal.file().bytes()}, proposal,
                        contract, env);
  }

  std::vector<Recording> recordings;
  unsigned jobCount = 0;
  ScratchFolder folder = valueOf(ScratchFolder::create());
  engine::SuiteSettings settings;
  WorkerPool pool{1};
  filecheck::Matcher matcher;
  engine::TestEnvironment env;
};

} // namespace recheck
