// What is read from a test besides its RUN lines: lines, header, options,
// footer and existing checks.

#include "recheck/testfile/Header.h"
#include "Fuzz.h"
#include "filecheck/Preflight.h"
#include "recheck/kinds/Kinds.h"
#include "recheck/kinds/Releases.h"
#include "recheck/languages/Languages.h"
#include "recheck/testfile/Document.h"
#include "recheck/testfile/Footer.h"
#include "recheck/testfile/Ownership.h"
#include "recheck/testfile/TestFile.h"
#include "recheck/testfile/VariableIndex.h"

namespace recheck {
namespace {

using namespace testfile;
using kinds::TestKind;

Expected<CheckOptions> optionsIn(const Header &header,
                                 const TestKind &testKind) {
  Expected<HeaderOptionUses> uses =
      parseHeaderOptions(header, testKind.acceptedOptions());
  if (!uses)
    return uses.takeError();
  CheckOptions options;
  if (Error error = applyOptions(*uses, options))
    return error;
  return options;
}

std::string spell(const TestKind &testKind, const CheckOptions &options) {
  return TestFile("").join(
      makeHeader(testKind.script, testKind.acceptedOptions(), {}, options,
                 kinds::quirksOf(kinds::newestRelease, options.version), ";"));
}

void readChecks(StringRef input, Lines lines) {
  std::vector<std::string> prefixes{"CHECK", "A"};
  assignOwners(lines, HowFileCheckReadsChecks{prefixes});
  Document document(std::move(lines));
  VariableIndex variables(document);
  for (const VariableMention &use : variables.uses())
    require(input.contains(use.name), "a variable is part of its line");
  require(document.checksOf(prefixes).size() == document.checks().size(),
          "each check is in one block");
  filecheck::CallOptions call{.prefixes = prefixes, .enableVarScope = true};
  preflight(call, directivesOf(call, input));
}

} // namespace

Error fuzz(StringRef input) {
  TestFile file(input);
  require(!input.ends_with("\n") || file.join(file.lines()) == input,
          "untouched lines keep their bytes");
  Lines lines = file.lines();
  (input.size() % 2 == 0 ? languages::llvmIr() : languages::cFamily())
      .markLiterals(lines);
  std::optional<Header> header = findHeader(input);
  markHeader(lines, header, ";");
  removeHeader(lines);
  removeFooter(lines);
  readChecks(input, lines);
  const TestKind *testKind =
      header ? kinds::allKinds().findScript(header->scriptName) : nullptr;
  if (testKind == nullptr)
    return Error::success();

  Expected<CheckOptions> options = optionsIn(*header, *testKind);
  if (!options)
    return options.takeError();
  std::string written = spell(*testKind, *options);
  std::optional<Header> reread = findHeader(written);
  require(reread && reread->scriptName == testKind->script,
          "a header that we write can be found");
  llvm::consumeError(optionsIn(*reread, *testKind).takeError());
  return UtcArgsByLine::find(lines, testKind->acceptedOptions(), *options)
      .takeError();
}

} // namespace recheck
