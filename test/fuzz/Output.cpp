// From a test and its compilers' output to the new test, through all
// steps but the last.
//
// An input reads `KIND ARGUMENTS`, a line of options, the test, and the
// sections of a `Replay` for two RUN lines, with `@@@` lines between the texts.
// `KIND` may end in the test's extension.

#include "Replay.h"
#include "recheck/engine/Propose.h"

namespace recheck {
namespace {

StringRef extensionFor(const kinds::TestKind &testKind) {
  if (testKind.isFrontend)
    return ".cpp";
  if (testKind.tool.starts_with("llvm-mc"))
    return ".s";
  if (testKind.isOwn())
    return ".mlir";
  return testKind.ownExtension.empty() ? ".ll" : ".mir";
}

StringRef toolFor(const kinds::TestKind &testKind) {
  if (testKind.isFrontend)
    return "%clang_cc1";
  return testKind.isOwn() ? "tool" : testKind.tool;
}

} // namespace

Error fuzz(StringRef input) {
  std::chrono::seconds matchTime = timeForMatches(input);
  auto [word, argument] = consumeLine(input).split(' ');
  StringRef kind = word.split('.').first;
  const kinds::TestKind *testKind = kinds::allKinds().findKind(kind);
  if (testKind == nullptr || word.size() > 20 || word.find_if_not([](char c) {
        return isAlpha(c) || c == '.';
      }) != StringRef::npos)
    return Error::success();
  engine::CheckGenerationOptions request{.testKind = testKind, .adopt = true};
  StringRef options = consumeLine(input);
  if (Error error =
          parseCheckOptions(
              fmt::format("--version {} {}", (options.size() % 7) + 1, options))
              .moveInto(request.checkOptions))
    return error;

  StringRef source = consumeSection(input);
  Replay replay(input, matchTime, kinds::oldestRelease + (options.size() % 4));
  StringRef extension =
      word == kind ? extensionFor(*testKind) : word.substr(kind.size());
  std::string path = "test" + extension.str();
  engine::TestVersion test = replay.addTest(
      extension,
      fmt::format(
          "{0} RUN: {1} {2} %s | FileCheck %s --check-prefixes=CHECK,ONE\n"
          "{0} RUN: {1} {2} %s -out1 | FileCheck %s "
          "--check-prefixes=CHECK,TWO\n{3}",
          testKind->languageOf(path).comment(path), toolFor(*testKind),
          argument, source));
  if (mayWalkFolders(test.text))
    return Error::success();
  auto observed = observe(test, request, replay.env);
  if (!observed)
    return observed.takeError();
  Expected<engine::Proposal> proposal = propose(*observed, {});
  if (!proposal)
    return proposal.takeError();
  if (Error error = gate({test.path, test.text}, *proposal,
                         {.allowsOldGaps = true}, replay.env)
                        .takeError())
    return error;
  requireSourceKept(*proposal);
  return Error::success();
}

} // namespace recheck
