#include "edits/prefixes/RunLineEditor.h"

#include "recheck/support/Diagnostic.h"

#include <doctest/doctest.h>

using namespace recheck;
using namespace recheck::edits;
using namespace recheck::testfile;

namespace {

using Prefixes = std::vector<std::string>;

/// Gives each FileCheck call of `test` its prefixes; an empty list skips one.
std::string edit(StringRef test, ArrayRef<Prefixes> wanted) {
  lit::RunPlan plan =
      llvm::cantFail(lit::planRuns(llvm::cantFail(lit::parseDirectives(test)),
                                   {}, [](StringRef) { return true; }));
  REQUIRE(plan.calls.size() == wanted.size());
  TestFile file(test);
  Lines lines = file.lines();
  for (auto [run, prefixes] : llvm::zip(plan.calls, wanted))
    if (!prefixes.empty())
      if (Error error = setCheckPrefixes(lines, plan, run, prefixes))
        return toDiagnostics(std::move(error)).front().message;
  return file.join(lines);
}

std::string editArguments(const std::string &arguments,
                          const Prefixes &prefixes) {
  std::string start = "; RUN: llc < %s | FileCheck ";
  return edit(start + arguments, prefixes).substr(start.size());
}

} // namespace

TEST_CASE("a prefix option keeps its spelling and its place") {
  CHECK(editArguments("%s", {"A"}) == "%s --check-prefix=A\n");
  CHECK(editArguments("-check-prefix=X  %s", {"A", "B"}) ==
        "-check-prefixes=A,B  %s\n");
  CHECK(editArguments("--check-prefixes 'X,Y' %s", {"A"}) ==
        "--check-prefixes A %s\n");
  CHECK(editArguments("--check-prefix=X -DV='a|b' --check-prefix Y %s",
                      {"A", "B"}) == "--check-prefixes=A,B -DV='a|b' %s\n");
  CHECK(editArguments("%s --check-prefix=X", {"CHECK"}) == "%s\n");
}

TEST_CASE("continuation lines are edited, and go when they are left empty") {
  CHECK(edit("// RUN: clang %s | \\\r\n"
             "// RUN:   FileCheck %s --check-prefix=X \\\r\n"
             "// RUN:   --check-prefix=Y -v \\\r\n"
             "// RUN:   --check-prefix=Z\r\n",
             {{"A", "B"}}) ==
        "// RUN: clang %s | \\\r\n"
        "// RUN:   FileCheck %s --check-prefixes=A,B \\\r\n"
        "// RUN:   -v\r\n");
}

TEST_CASE("each call on a RUN line is edited on its own") {
  CHECK(edit("; RUN: llc | FileCheck %s && opt | FileCheck %s",
             {{"A"}, {"B"}}) == "; RUN: llc | FileCheck %s --check-prefix=A && "
                                "opt | FileCheck %s --check-prefix=B\n");
  CHECK(edit("; RUN: %if a && b %{ llc | FileCheck %s -check-prefix=X %} "
             "%else %{opt | FileCheck %s%}",
             {{}, {"B"}}) ==
        "; RUN: %if a && b %{ llc | FileCheck %s -check-prefix=X %} "
        "%else %{opt | FileCheck %s --check-prefix=B%}\n");
  CHECK(edit("; RUN: llc | FileCheck %s %if a %{--check-prefix=X%} "
             "%else %{ --check-prefix=Y %}",
             {{"A"}, {"B"}}) ==
        "; RUN: llc | FileCheck %s %if a %{--check-prefix=A%} "
        "%else %{ --check-prefix=B %}\n");
}

TEST_CASE("prefixes that a substitution supplies are refused") {
  for (const char *test :
       {"; DEFINE: %{p} = X\n; RUN: llc | FileCheck %s --check-prefix=%{p}",
        "; DEFINE: %{o} = --check-prefix=X\n; RUN: llc | FileCheck %s %{o}",
        "; DEFINE: %{check} = FileCheck %s\n; RUN: llc | %{check}"})
    CHECK(StringRef(edit(test, {{"A"}})).contains("a substitution"));
}
