// What is read from a test besides its RUN lines: lines, header, options,
// footer and existing checks.

#include "recheck/testfile/Header.h"
#include "Fuzz.h"
#include "filecheck/Preflight.h"
#include "recheck/testfile/Checks.h"

namespace recheck {
namespace {

Expected<CheckOptions> optionsIn(const Header &header) {
  Expected<OptionUses> uses = parseHeaderOptions(header, *header.script);
  if (!uses)
    return uses.takeError();
  CheckOptions options;
  if (Error error = applyOptions(*uses, options))
    return error;
  return options;
}

std::string spell(const Script &script, const CheckOptions &options) {
  return TestFile("").join(makeHeader(
      script, {}, options, resolveFormat(newestRelease, options.version), ";"));
}

void readChecks(StringRef input, ArrayRef<Line> lines) {
  std::vector<std::string> prefixes{"CHECK", "A"};
  ExistingChecks checks(lines, {"CHECK", "A"});
  for (const CheckBlock &block : checks.blocksOf(prefixes))
    require(checks.hasLabelFor(block.function), "a block has a label");
  filecheck::preflight({.prefixes = prefixes, .enableVarScope = true}, input);
}

} // namespace

Error fuzz(StringRef input) {
  TestFile file(input);
  require(!input.ends_with("\n") || file.join(file.rawLines()) == input,
          "untouched lines keep their bytes");
  Lines lines = file.lines(input.size() % 2 == 0 ? Syntax::IR : Syntax::C);
  std::optional<Header> header = findHeader(input);
  removeHeader(lines, header, ";");
  removeFooter(lines);
  readChecks(input, lines);
  if (!header || header->script == nullptr)
    return Error::success();

  Expected<CheckOptions> options = optionsIn(*header);
  if (!options)
    return options.takeError();
  std::string written = spell(*header->script, *options);
  std::optional<Header> reread = findHeader(written);
  require(reread && reread->script == header->script,
          "a header that we write can be found");
  llvm::consumeError(optionsIn(*reread).takeError());
  return OptionSpans::find(lines, *header->script, *options).takeError();
}

} // namespace recheck
