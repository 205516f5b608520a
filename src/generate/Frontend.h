// From C or C++ to IR, and on through clang's pipeline up to some pass.
#pragma once

#include "Compilers.h"
#include "recheck/generate/NewTest.h"

namespace recheck::generate {

/// The IR of the request's source file: optimized for a backend, and
/// unoptimized for a test of `opt`.
Expected<std::string> compileC(const NewTestRequest &request,
                               const RunLineRecipe &recipe,
                               const CompilersForNewTest &compilers);

/// The IR as it reaches `pass` in the -O2 pipeline, or in the one that
/// `--cflags` choose. `pass` is a name, or `NAME:N` for its Nth run. `module`
/// is the request's source as unoptimized IR.
Expected<std::string> optimizeUpTo(StringRef pass, StringRef module,
                                   const NewTestRequest &request,
                                   const RunLineRecipe &recipe,
                                   const CompilersForNewTest &compilers);

/// The part of a textual pipeline that runs before the `occurrence`th run of
/// `pass`, counted from 1. Nothing if there is no such run.
std::optional<std::string> pipelineBefore(StringRef pipeline, StringRef pass,
                                          unsigned occurrence);

} // namespace recheck::generate
