// From a user's file to the input of a test.
#pragma once

#include "Symptom.h"
#include "recheck/generate/NewTest.h"

namespace recheck::generate {

enum class InputKind { IR, MIR, C };

/// Tells a file's language from its extension. C++ counts as C.
Expected<InputKind> languageOf(StringRef path);

/// A file's text with line feeds and without a byte order mark.
Expected<std::string> readText(StringRef path);

/// Removes RUN lines, checks, header and footer from `source`, which may itself
/// be a test.
std::string withoutTestLines(StringRef source, StringRef comment);

struct InputPreparationRequest {
  const NewTestRequest &request;
  const RunLineRecipe &recipe;
  const CompilersForNewTest &compilers;
  /// The tools from before the user's change; null without `--baseline`.
  exec::Toolchain *baseline;
};

struct PreparedInput {
  /// The cleaned IR, or for a MIR test the cleaned MIR. A clang test gets the
  /// source.
  std::string text;
  Diagnostics notes;
  /// The crash or difference that `--reduce` has preserved.
  std::optional<ReductionSymptom> symptom;
};

Expected<PreparedInput> inputFromFile(const InputPreparationRequest &input);

/// The cleaned machine code of `module` just before the recipe's pass.
Expected<std::string> lowerToMir(StringRef module, const RunLineRecipe &recipe,
                                 const CompilersForNewTest &compilers);

} // namespace recheck::generate
