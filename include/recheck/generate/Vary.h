// Adds a family of variants of one IR function to a test.
#pragma once

#include "recheck/generate/NewTest.h"

namespace recheck::generate {

enum class VariantKind {
  Commute,
  MultiUse,
  Vector,
  Flags,
  Types,
  Logical,
  Negative
};

/// The values of `--kinds`, in the order of `VariantKind`.
inline constexpr auto variantKindNames = std::to_array<StringLiteral>(
    {"commute", "multiuse", "vector", "flags", "types", "logical", "negative"});

struct VaryRequest {
  std::string path;
  std::string function;
  /// The kinds of variants to make; empty for all kinds.
  std::vector<VariantKind> kinds;
  size_t maxVariants = 27;
  /// `--precommit`: write the checks that the baseline's tools give, and not
  /// those of the changed compiler.
  bool precommits = false;
  bool saves = true;
  edits::UpdateOptions update;
};

/// What the compiler made of a variant, compared with the example function. If
/// RUN lines differ, the value that is listed later here counts.
enum class VariantOutcome {
  /// No RUN line prints the function.
  Removed,
  /// The output is neither LLVM IR nor assembly.
  NotCompared,
  LikeExample,
  /// The compiler changed the variant's IR, but not as it changed the
  /// example's.
  Transformed,
  /// The assembly has other instructions than the example's, but no more.
  OtherInstructions,
  MoreInstructions,
  NotTransformed,
  /// A tool of the test refuses the function, as invalid or unsupported.
  Rejected,
  /// A tool crashes on the function, or does not finish.
  Crashes,
};

/// One row of the table that `recheck vary` prints.
struct VariantReport {
  /// Whether the variant was added to the test, and if not, why.
  enum class Fate {
    Added,
    /// The test has this function already, perhaps under another name.
    Present,
    /// RUN lines that share their prefixes print different code for the
    /// variant.
    LacksPrefix,
    /// The variant was not added, since the compiler removed it, rejected it or
    /// crashed on it.
    LeftOut,
  };

  std::string name;
  std::string comment;
  VariantOutcome outcome = VariantOutcome::NotCompared;
  Fate fate = Fate::Added;
  /// With `--baseline`: whether the user's change alters the function's output.
  std::optional<bool> isAffected;
  /// The variant shows a likely bug: it should have been transformed like the
  /// example, or it crashes a tool.
  bool isSuspect = false;
};

struct VaryResult {
  /// Whether the compiler changes the example function. Unset unless a RUN line
  /// prints LLVM IR.
  std::optional<bool> isExampleTransformed;
  /// Whether the user's change alters the example's output. Unset without
  /// `--baseline`.
  std::optional<bool> isExampleAffected;
  std::vector<VariantReport> variants;
  Diagnostics notes;
  /// The test with its new functions; unset if there was no function to add.
  std::optional<WrittenTest> written;
};

/// Makes variants of the request's function, compiles them, and adds them to
/// the test with their checks. After an error, the test is as it was. With
/// `--baseline`, `env` has today's tools and its counterpart the baseline's.
Expected<VaryResult> varyFunction(const VaryRequest &request,
                                  const engine::TestEnvironment &env);

/// The table of variants, with the suspect ones first.
std::string formatVariantTable(StringRef example, const VaryResult &result);

} // namespace recheck::generate
