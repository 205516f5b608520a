// From a test and its compilers' output to the new test, through all
// steps but the last.
//
// An input reads `KIND ARGUMENTS`, a line of options, the test, and the output
// of each of two RUN lines, with `@@@` lines between the last three.

#include "Fuzz.h"
#include "recheck/engine/Gate.h"
#include "recheck/engine/Propose.h"
#include "recheck/profiles/Kinds.h"
#include "recheck/support/Text.h"

namespace recheck {
namespace {

constexpr StringLiteral separator = "@@@\n";

struct Replay final : exec::Executor {
  Expected<PipelineResult> run(const exec::Job &job) override {
    StringRef output =
        StringRef(job.description).contains("-second") && !second.empty()
            ? second
            : first;
    if (job.options.onOutput)
      job.options.onOutput(output);
    return PipelineResult{output.str(), "",
                          std::vector<ExitStatus>(job.stages.size())};
  }

  StringRef first;
  StringRef second;
};

std::string fileFor(const profiles::Profile &profile) {
  if (!profile.onlyExtensions.empty())
    return "/test.s";
  if (profile.isOwn())
    return "/test.mlir";
  return profile.ownExtension.empty() ? "/test.ll" : "/test.mir";
}

} // namespace

Error fuzz(StringRef input) {
  const profiles::Catalog &catalog = profiles::allKinds();
  auto [kind, argument] = consumeLine(input).split(' ');
  engine::Request request{.profile = catalog.findKind(kind), .adopt = true};
  if (request.profile == nullptr)
    return Error::success();
  StringRef options = consumeLine(input);
  std::string version =
      request.profile->isOwn()
          ? ""
          : fmt::format("--version {} ", (options.size() % 7) + 1);
  if (Error error = parseOptions(version + options.str(),
                                 request.profile->acceptedOptions())
                        .moveInto(request.checkOptions))
    return error;

  Replay replay;
  auto [source, printed] = input.split(separator);
  std::tie(replay.first, replay.second) = printed.split(separator);
  StringRef tool = request.profile->isOwn() ? "tool" : request.profile->tool;
  // Any program will do, since none is started.
  engine::Settings settings{
      .release =
          static_cast<unsigned>(profiles::oldestRelease + (options.size() % 4)),
      .toolchain = std::make_shared<exec::Toolchain>(
          replay, std::vector<std::string>(),
          std::map<std::string, std::string>{{tool.str(), "/bin/sh"}})};
  WorkerPool pool(1);
  filecheck::Matcher matcher;
  engine::Workbench bench{catalog, settings, replay, pool, matcher};

  engine::Test test{
      fileFor(*request.profile),
      fmt::format("; RUN: {0} {1} %s | FileCheck %s --check-prefixes=CHECK,A\n"
                  "; RUN: {0} {1} %s -second | FileCheck %s "
                  "--check-prefixes=CHECK,B\n{2}",
                  tool, argument, source)};
  auto observed = observe(test, request, bench);
  if (!observed)
    return observed.takeError();
  Expected<engine::Proposal> proposal = propose(*observed, {});
  if (!proposal)
    return proposal.takeError();
  return gate({test.path, test.text}, *proposal, bench).takeError();
}

} // namespace recheck
