// The options that affect generated checks, such as `--check-globals`. They are
// parsed and written in headers as LLVM's update scripts do it.
#pragma once

#include "recheck/support/LLVM.h"
#include "recheck/testfile/Quirks.h"

#include <optional>
#include <string>
#include <variant>
#include <vector>

namespace recheck::testfile {

enum class CheckGlobalsMode { None, Smart, All };

/// One `--filter`, `--filter-out` or `--filter-out-after` option.
struct OutputFilter {
  enum class Action { Keep, Drop, DropAfter };
  Action action;
  std::string pattern;

  bool operator==(const OutputFilter &) const = default;
};

struct CheckOptions {
  /// The format version. Real headers have typos such as `-5`, which act as 1.
  int version = 1;
  /// The value of `--check-globals`; unset for the default of the format
  /// version.
  std::optional<CheckGlobalsMode> checkGlobals;
  std::vector<OutputFilter> filters;
  std::vector<std::string> replaceValues;
  std::vector<std::string> globalValues;
  std::vector<std::string> globalHexValues;
  std::vector<std::string> functionPatterns;
  std::string function;
  std::string tool;
  std::string defaultMarch;
  std::string clashPrefix;
  std::string frontendArguments;
  bool enabled = true;
  bool footer = true;
  bool includeGeneratedFunctions = false;
  bool functionSignature = false;
  bool preserveNames = false;
  bool resetNames = false;
  bool scrubAttributes = false;
  bool checkAttributes = false;
  bool checkInstructionComments = false;
  bool printFixedStack = false;
  bool scrubStackOffsets = true;
  bool scrubRipOffsets = false;
  bool keepMemoryShuffles = false;
  /// `--extra_scrub` is recorded in the header, but has no effect in the
  /// scripts or here.
  bool extraScrub = false;
  bool unique = false;
  bool sort = false;

  // The options from here on are recheck's own, and are recorded on the
  // `recheck:` line.
  bool mergeLines = false;
  bool checkData = false;
  bool allFunctions = false;
  bool keepIndentation = false;
  /// Prefixes of RUN lines that the header's script would pass over.
  std::vector<std::string> alsoGenerate;
  /// The value of `--kind`, for the header to record. It is set only for a kind
  /// of test that no LLVM script has, and only if recheck would infer another
  /// kind from the output.
  std::string kind;

  CheckGlobalsMode globalsIn(const Quirks &quirks) const;
};

/// The definition of an option that a test's header can hold.
struct HeaderOptionSpec {
  enum class Values { None, One, Optional, Several };
  struct Switch {
    bool CheckOptions::*field;
    bool value = true;
  };
  enum class Special { Version, Globals };
  /// The field of `CheckOptions` that an option sets. One that only steers a
  /// script's own run, such as `--opt-binary`, sets none.
  using Target =
      std::variant<std::monostate, Switch, std::string CheckOptions::*,
                   std::vector<std::string> CheckOptions::*,
                   OutputFilter::Action, Special>;

  StringLiteral name;
  Values values;
  Target target;
  /// The text for `--help`; empty if our own command line does not offer the
  /// option.
  StringLiteral help = "";
  StringLiteral alias = "";
};

/// One occurrence of an option, with its values.
struct HeaderOptionUse {
  const HeaderOptionSpec *option;
  std::vector<std::string> values;
};

using HeaderOptionUses = std::vector<HeaderOptionUse>;

/// The options that recheck's command line offers and that a test's header can
/// record: those shared with LLVM's update scripts, and some of recheck's own.
std::vector<const HeaderOptionSpec *> offeredOptions();

/// The options with these `names`, which are separated by spaces.
std::vector<const HeaderOptionSpec *> optionsNamed(StringRef names);

/// The options called `names`, together with those that every one of LLVM's
/// update scripts accepts.
std::vector<const HeaderOptionSpec *> withCommonOptions(StringRef names);

/// Takes the option at the front of `words`, with its values, if it is one of
/// `known`. `isOperand` tells where a list of values ends.
Expected<std::optional<HeaderOptionUse>>
consumeOption(ArrayRef<std::string> &words,
              ArrayRef<const HeaderOptionSpec *> known,
              function_ref<bool(StringRef)> isOperand = nullptr);

/// Parses the text after `UTC_ARGS:` or `recheck:`. An unambiguous start of an
/// option's name will do, as for the scripts.
Expected<HeaderOptionUses>
parseOptions(StringRef text, ArrayRef<const HeaderOptionSpec *> known);

/// The full name of the only option of `known` that `word` abbreviates.
std::string expandAbbreviation(StringRef word,
                               ArrayRef<const HeaderOptionSpec *> known);

Error applyOptions(ArrayRef<HeaderOptionUse> uses, CheckOptions &options);

/// Spells the options listed in `which` as a test's header records them,
/// leaving out those that have their default value.
std::string spellOptions(const CheckOptions &options, const Quirks &quirks,
                         ArrayRef<const HeaderOptionSpec *> which);

} // namespace recheck::testfile
