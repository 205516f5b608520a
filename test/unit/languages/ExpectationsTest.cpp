#include "recheck/languages/Expectations.h"
#include "../Expect.h"
#include "recheck/support/Format.h"
#include "recheck/testfile/TestFile.h"

using namespace recheck;
using namespace recheck::languages;
using lit::VerifierKind;

namespace {

/// Each as `prefix|severity|location|count|text|target`.
std::vector<std::string>
expectationsIn(StringRef text, VerifierKind verifier = VerifierKind::Clang) {
  std::vector<std::string> found;
  for (const VerifyExpectation &each : findExpectations(text, verifier))
    found.push_back(fmt::format("{}|{}{}|{}|{}|{}|{}", each.prefix,
                                each.severity, each.regexSuffix, each.location,
                                each.count, each.text(), each.target));
  return found;
}

using Strings = std::vector<std::string>;

} // namespace

TEST_CASE("clang's expectations have a prefix, a location and a count") {
  CHECK(expectationsIn(
            "int a; // #decl\n"
            "// since-cxx11-error@-1 2+ {{one}} x-note@#decl{{two}}\n"
            "/* a-warning-re@+1 {{n {{[0-9]+}}}} */ //b-remark3{{x}}\n"
            "// c-note@a.h:12 {{h}} c-note@*:* 0-1 {{y}} c-note@* {{z}}\n"
            "// d-error@1 {{{a }} b}}} d-no-diagnostics\n") ==
        Strings{"since-cxx11|error|@-1|2+|one|1", "x|note|@#decl||two|1",
                "a|warning-re|@+1||n {{[0-9]+}}|4", "b|remark||3|x|3",
                "c|note|@a.h:12||h|0", "c|note|@*:*|0-1|y|0", "c|note|@*||z|0",
                "d|error|@1||a }} b|1", "d|no-diagnostics||||5"});
}

TEST_CASE("A continued comment counts from its first line") {
  CHECK(expectationsIn("f(); // expected-error {{one \\\ntext}} \\\n"
                       "     // expected-note@+1 {{two}}\n") ==
        Strings{"expected|error|||one text|1", "expected|note|@+1||two|2"});
}

TEST_CASE("Only comments hold expectations") {
  CHECK(expectationsIn(
            "s = \"// expected-error {{a}}\";\n"
            "r = R\"x(\n// expected-error {{b}})x\";\n"
            "n = 1'0; // expected-error {{'c'}}\n"
            "#error don't\n"
            "// an un.expected-error {{d}} expected-error is prose\n") ==
        Strings{"expected|error|||'c'|4"});
}

TEST_CASE("A line's number counts within its split-file part") {
  CHECK(
      expectationsIn("// RUN\n//--- a.c\nint a;\n// expected-note@1 {{a}}\n") ==
      Strings{"expected|note|@1||a|3"});
}

TEST_CASE("MLIR's @above and @below pass over other expectations") {
  CHECK(expectationsIn("// expected-error @below {{a}}\n"
                       "// expected-note@+1 {{b}} c}}\n"
                       "op\n"
                       "// expected-remark-re@above {{d{{.*}}}}\n"
                       "// expected-error {{not at the end}} of its line\n",
                       VerifierKind::Mlir) ==
        Strings{"expected|error|@below||a|3", "expected|note|@+1||b}} c|3",
                "expected|remark-re|@above||d{{.*}}|3"});
}

TEST_CASE("A regex expectation matches a part of the message") {
  VerifyExpectation regex = findExpectations(
      "// a-error-re {{(at {{[0-9]+}})}}", VerifierKind::Clang)[0];
  CHECK(regex.matches("lambda (at 12) here"));
  CHECK_FALSE(regex.matches("lambda at 12"));
}

TEST_CASE("Locations follow the lines that they point to") {
  Lines lines = testfile::TestFile("// a-error@+2 {{x}} a-note@3 {{y}}\n"
                                   "gone\n"
                                   "target\n"
                                   "// a-error@-1 {{z}}\n")
                    .lines();
  lines.erase(lines.begin() + 1);
  lines.insert(lines.begin() + 2, {"// a-warning@-1 {{new}}"});
  keepExpectationTargets(lines, 4, VerifierKind::Clang);
  CHECK(testfile::textOf(lines) == "// a-error@+1 {{x}} a-note@2 {{y}}\n"
                                   "target\n"
                                   "// a-warning@-1 {{new}}\n"
                                   "// a-error@-2 {{z}}\n");
}

TEST_CASE("A location beyond any file stays as it is") {
  StringRef text = "// a-error@+9223372036854775807 {{x}}\n";
  Lines lines = testfile::TestFile(text.str()).lines();
  lines.insert(lines.end(), {"new"});
  keepExpectationTargets(lines, 1, VerifierKind::Clang);
  CHECK(lines.front().text == text.rtrim());
}
