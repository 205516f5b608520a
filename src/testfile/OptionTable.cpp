#include "recheck/testfile/CheckOptions.h"

#include "llvm/ADT/StringExtras.h"

#include <array>

namespace recheck::testfile {
namespace {

using enum HeaderOptionSpec::Values;
using O = CheckOptions;
using Switch = HeaderOptionSpec::Switch;

constexpr auto table = std::to_array<HeaderOptionSpec>({
    {"--filter", One, OutputFilter::Action::Keep,
     "Check only lines that match"},
    {"--filter-out", One, OutputFilter::Action::Drop, "Skip lines that match"},
    {"--filter-out-after", One, OutputFilter::Action::DropAfter,
     "Skip the rest of a function after a line that matches"},
    {"--include-generated-funcs", None, Switch{&O::includeGeneratedFunctions},
     "Check every function of the output, at the end of the test"},
    {"--check-globals", Optional, HeaderOptionSpec::Special::Globals,
     "Check globals, attributes and metadata: none, smart or all"},
    {"--function-signature", None, Switch{&O::functionSignature},
     "Check the arguments of functions"},
    {"--check-attributes", None, Switch{&O::checkAttributes},
     "Check the attribute comment above functions"},
    {"--scrub-attributes", None, Switch{&O::scrubAttributes},
     "Drop attribute numbers from the ends of lines"},
    {"--check-inst-comments", None, Switch{&O::checkInstructionComments},
     "Check the comments in function bodies"},
    {"--preserve-names", None, Switch{&O::preserveNames},
     "Match IR names literally", "-p"},
    {"--reset-variable-names", None, Switch{&O::resetNames},
     "Name captures afresh instead of keeping the old names"},
    {"--replace-value-regex", Several, &O::replaceValues,
     "Match names that fit a pattern by that pattern"},
    {"--global-value-regex", Several, &O::globalValues,
     "Check only the globals that match"},
    {"--global-hex-value-regex", Several, &O::globalHexValues,
     "Write the integers of matching globals in hexadecimal"},
    {"--prefix-filecheck-ir-name", One, &O::clashPrefix,
     "Put this before names such as %tmp1 that look generated"},
    {"--no-generate-body-for-unused-prefixes", None, Switch{&O::footer, false},
     "Write no footer for unused prefixes"},
    {"--tool", One, &O::tool, "Take the RUN lines of this tool"},
    {"--default-march", One, &O::defaultMarch,
     "The target of RUN lines that name none"},
    {"--x86_scrub_sp", None, Switch{&O::scrubStackOffsets},
     "Match any x86 stack offset (the default)"},
    {"--no_x86_scrub_sp", None, Switch{&O::scrubStackOffsets, false},
     "Match x86 stack offsets literally"},
    {"--x86_scrub_rip", None, Switch{&O::scrubRipOffsets},
     "Match any symbol before (%rip)"},
    {"--no_x86_scrub_rip", None, Switch{&O::scrubRipOffsets, false},
     "Match symbols before (%rip) literally (the default)"},
    {"--no_x86_scrub_mem_shuffle", None, Switch{&O::keepMemoryShuffles},
     "Check the operands of x86 shuffles from memory"},
    {"--extra_scrub", None, Switch{&O::extraScrub}, "Recorded; has no effect"},
    {"--x86_extra_scrub", None, Switch{&O::extraScrub}},
    {"--print-fixed-stack", None, Switch{&O::printFixedStack},
     "Check the fixed stack objects of machine functions"},
    {"--functions", Several, &O::functionPatterns,
     "Check only the source functions that match (clang)"},
    {"--clang-args", One, &O::frontendArguments, "More arguments for clang"},
    {"--unique", None, Switch{&O::unique}, "Drop repeated instructions (MC)"},
    {"--sort", None, Switch{&O::sort}, "Sort the instructions (MC)"},
    {"--enable", None, Switch{&O::enabled},
     "Generate from the top of the test"},
    {"--disable", None, Switch{&O::enabled, false},
     "Generate nothing before a 'UTC_ARGS: --enable' comment"},
    {"--merge-lines", None, Switch{&O::mergeLines},
     "Share the common lines of functions that differ in part"},
    {"--no-merge-lines", None, Switch{&O::mergeLines, false},
     "Undo --merge-lines"},
    {"--check-data", None, Switch{&O::checkData},
     "Also check constant pools, jump tables, frames and declarations"},
    {"--no-check-data", None, Switch{&O::checkData, false},
     "Undo --check-data"},
    {"--all-functions", None, Switch{&O::allFunctions},
     "Also check the functions that the scripts pass over"},
    {"--no-all-functions", None, Switch{&O::allFunctions, false},
     "Undo --all-functions"},
    {"--keep-indentation", None, Switch{&O::keepIndentation},
     "Do not even out the indentation of IR, as its script does"},
    {"--generate", Several, &O::alsoGenerate,
     "Also generate the checks of the RUN lines with these prefixes"},
    {"--kind", One, &O::kind},
    {"--function", One, &O::function},
    {"--version", One, HeaderOptionSpec::Special::Version},
    {"--verbose", None, {}, "", "-v"},
    {"--update-only", None, {}, "", "-u"},
    {"--force-update", None, {}},
    {"--tool-binary", One, {}, "", "--opt-binary"},
    {"--llc-binary", One, {}},
    {"--llvm-mc-binary", One, {}},
    {"--llvm-mca-binary", One, {}},
    {"--llvm-bin", One, {}},
    {"--clang", One, {}},
    {"--opt", One, {}},
    {"-w", None, {}},
    {"-Werror", None, {}},
});

/// The options that every script accepts, in the order that a header lists
/// them.
constexpr StringLiteral commonOptions =
    "--filter --filter-out --filter-out-after --include-generated-funcs "
    "--verbose --update-only --force-update --enable --disable "
    "--replace-value-regex --prefix-filecheck-ir-name --global-value-regex "
    "--global-hex-value-regex --no-generate-body-for-unused-prefixes --version";

} // namespace

std::vector<const HeaderOptionSpec *> offeredOptions() {
  std::vector<const HeaderOptionSpec *> options;
  for (const HeaderOptionSpec &option : table)
    if (!option.help.empty())
      options.push_back(&option);
  return options;
}

std::vector<const HeaderOptionSpec *> optionsNamed(StringRef names) {
  std::vector<const HeaderOptionSpec *> options;
  for (StringRef name : llvm::split(names, ' '))
    for (const HeaderOptionSpec &option : table)
      if (option.name == name)
        options.push_back(&option);
  return options;
}

std::vector<const HeaderOptionSpec *> withCommonOptions(StringRef names) {
  return optionsNamed((names + " " + commonOptions).str());
}

} // namespace recheck::testfile
