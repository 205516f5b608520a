#include "../Expect.h"
#include "recheck/lit/Conditions.h"
#include "recheck/lit/RunPlan.h"

using namespace recheck;
using namespace recheck::lit;

namespace {

using Indices = std::vector<size_t>;

Command commandOf(StringRef line) {
  return valueOf(parseCommandLine(line)).at(0).commands.at(0);
}

/// In conditions, only the feature `yes` holds.
Expected<RunPlan> planOf(StringRef test) {
  return planRuns(valueOf(parseDirectives(test)), {},
                  [](StringRef condition) { return condition == "yes"; });
}

filecheck::CallOptions callOf(StringRef line) {
  return valueOf(planOf(("RUN: " + line).str())).calls.at(0).check;
}

std::string substituted(StringRef text, SubstitutionList configured = {}) {
  return spellPlaceholders(
      valueOf(Substitutions(std::move(configured)).apply(text)));
}

ConditionValue truthOf(StringRef condition) {
  return evaluateCondition(condition, [](StringRef feature) {
    return feature == "maybe" ? ConditionValue()
                              : ConditionValue(feature == "yes");
  });
}

} // namespace

TEST_CASE("quotes and backslashes keep operators inside a word") {
  CHECK(commandOf(R"(sed 's/a|b/;/' "x \" \n" a\ b -e='1'"2" '')").words ==
        Strings{"sed", "s/a|b/;/", R"(x " \n)", "a b", "-e=12", ""});
  CHECK(commandOf("ls '*' *").words ==
        Strings{"ls", "*", std::string{globMark, '*'}});
}

TEST_CASE("a line splits into pipelines at &&, || and ;") {
  auto pipelines = valueOf(parseCommandLine("a|b&&c || d; e | f | g;"));
  using enum Pipeline::Then;
  REQUIRE(pipelines.size() == 4);
  CHECK(describe(pipelines[0].commands) == "a | b");
  CHECK(describe(pipelines[3].commands) == "e | f | g");
  CHECK(pipelines[0].then == IfSucceeded);
  CHECK(pipelines[1].then == IfFailed);
  CHECK(pipelines[2].then == Always);
  CHECK(pipelines[3].then == End);
}

TEST_CASE("redirections may stand anywhere, and keep their order") {
  using enum Redirect::Mode;
  Command command = commandOf("<in llc 2>&1 -O2 >out 2>>log");
  CHECK(command.words == Strings{"llc", "-O2"});
  CHECK(command.redirects == std::vector<Redirect>{{Read, 0, "in"},
                                                   {Duplicate, 2, "1"},
                                                   {Write, 1, "out"},
                                                   {Append, 2, "log"}});
  std::vector<Redirect> both{{Write, 1, "all"}, {Duplicate, 2, "1"}};
  CHECK(commandOf("llc &> all").redirects == both);
  CHECK(commandOf("llc >& all").redirects == both);
}

TEST_CASE("env and not are taken off a command") {
  Command command = commandOf("env A=1 -u B not /bin/llc -o=x --mtriple arm");
  CHECK(command.environment == Strings{"A=1", "B"});
  CHECK(command.expect == Command::Expect::Failure);
  CHECK(command.name() == "llc");
  CHECK(command.valueOf("o") == "x");
  CHECK(command.valueOf("mtriple") == "arm");
  CHECK_FALSE(command.has("m"));
  CHECK(commandOf("not --crash llc").expect == Command::Expect::Crash);
  CHECK(commandOf("not not llc").expect == Command::Expect::Success);
}

TEST_CASE("a malformed command line is an error") {
  for (StringRef line : {"a 'b", "a |", "| a", "a >", "a && && b", "a & b"})
    CHECK_MESSAGE(!failureOf(parseCommandLine(line)).empty(), line.str());
}

TEST_CASE("directives are found in any comment, up to END.") {
  auto found = valueOf(parseDirectives("; RUN: a \\\r\n"
                                       "text\n"
                                       "; RUN:   b %(line+1)\n"
                                       "/* REQUIRES: c\n"
                                       "# REDEFINE: %{d} = e\n"
                                       "; END.\n"
                                       "; RUN: f\n"));
  REQUIRE(found.size() == 3);
  CHECK(found[0].text == "a    b 4");
  CHECK(found[0].line == 1);
  CHECK(found[0].lastLine == 3);
  CHECK(found[0].plainComment);
  CHECK(found[1].keyword == Directive::Keyword::Requires);
  CHECK_FALSE(found[1].plainComment);
  CHECK(found[2].keyword == Directive::Keyword::Redefine);
  CHECK(failureOf(parseDirectives("\n; RUN: a \\\n")).starts_with("2: "));
}

TEST_CASE("built-in substitutions") {
  CHECK(substituted("%p %/s %{S:real} %t.bc %/t") == "%S %s %S %t.bc %t");
  CHECK(substituted("%clangxx %clang") == "clang --driver-mode=g++ clang");
  CHECK(valueOf(Substitutions().apply("%%s %shlibext")) == "%s %shlibext");
  CHECK(substituted("%clang %cc", {{"%cc", "%clang -c"}, {"%clang", "my"}}) ==
        "my my -c");
  CHECK(findUnknownSubstitution("-load=%plugin.so") == "%plugin");
  CHECK(findUnknownSubstitution("a%{flags}b") == "%{flags}");
  CHECK(findUnknownSubstitution("s/%eax/x/").empty());
}

TEST_CASE("substitutions that never end are refused") {
  CHECK(failureOf(Substitutions(SubstitutionList{{"%a", "-%a"}}).apply("%a")) ==
        "0: substitutions are nested more than 64 deep; one may refer to "
        "itself");
  CHECK(failureOf(Substitutions(SubstitutionList{{"%a", "%a %a"}}).apply("%a"))
            .ends_with("longer than 1 MiB"));
}

TEST_CASE("a suite's patterns apply once, in order, after the branches") {
  auto rule = [](StringRef pattern, StringRef replacement) {
    return SuiteSubstitution{valueOf(UserRegex::compile(pattern)),
                             replacement.str()};
  };
  Substitutions substitutions(SubstitutionList{{"%lib", "mine"}});
  substitutions.setSuite(std::make_shared<std::vector<SuiteSubstitution>>(
      std::vector{rule(R"((?<![-/])\bopt\b(?!-))", "/bin/opt"),
                  rule("%lib", "theirs"), rule("%late", "opt %s"),
                  rule(R"(%so\((\w+)\))", R"(lib\1.\g<1>\\1)"),
                  rule(" cc ", " never ")}));
  auto applied = [&](StringRef text) {
    return spellPlaceholders(valueOf(substitutions.apply(
        text, [](StringRef condition) { return condition == "opt"; })));
  };
  CHECK(applied("opt -opt my-opt %lib") == "/bin/opt -opt my-opt mine");
  CHECK(applied("%if opt %{opt%}") == "/bin/opt");
  CHECK(applied("%so(m)") == R"(libm.m\1)");
  CHECK(applied("cc -c") == "never -c");
  CHECK(applied("%clang_cc1") == "%clang_cc1");
  CHECK(applied("%late") == "opt %s");
  substitutions.setRecursionLimit(2);
  CHECK(applied("%late") == "/bin/opt %s");
}

TEST_CASE("a redefinition holds from its line on") {
  RunPlan plan =
      valueOf(planOf("DEFINE: %{level} = 1\n"
                     "DEFINE: %{run} = llc -O%{level} | FileCheck %s\n"
                     "RUN: %{run}\n"
                     "REDEFINE: %{level} = 2\n"
                     "RUN: %{run}\n"));
  REQUIRE(plan.calls.size() == 2);
  CHECK(describe(plan.calls[0].producers) == "llc -O1");
  CHECK(describe(plan.calls[1].producers) == "llc -O2");
  CHECK(failureOf(planOf("\nDEFINE: level = 1")).starts_with("2: "));
}

TEST_CASE("branches nest, and each FileCheck call in them is a run") {
  auto holds = [](StringRef condition) { return condition == "yes"; };
  CHECK(valueOf(chooseBranches(
            "a%if yes %{b%if no %{c%} %else %{d%}%} %else %{e%}f", holds)) ==
        "abdf");
  CHECK_FALSE(failureOf(chooseBranches("%if yes %{ a", holds)).empty());

  RunPlan plan =
      valueOf(planOf("RUN: %if no %{ a | FileCheck -check-prefix=A %} "
                     "%else %{ b | FileCheck %}\n"
                     "RUN: c %if yes %{-x%} | FileCheck\n"));
  REQUIRE(plan.calls.size() == 3);
  CHECK(describe(plan.calls[0].producers) == "b");
  CHECK_FALSE(plan.calls[0].hypothetical);
  CHECK(describe(plan.calls[1].producers) == "a");
  CHECK(plan.calls[1].hypothetical);
  CHECK(describe(plan.calls[2].producers) == "c -x");
}

TEST_CASE("every spelling of FileCheck's options") {
  filecheck::CallOptions call =
      callOf("FileCheck -check-prefix A --check-prefixes=B,C t.ll -DX=1 -DY=2 "
             "-check-prefixes 'D,E' --implicit-check-not 'a b' --input-file in "
             "--enable-var-scope --match-full-lines=false --dump-input fail");
  CHECK(call == filecheck::CallOptions{.prefixes = {"A", "B", "C", "D", "E"},
                                       .definitions = {"X=1", "Y=2"},
                                       .implicitCheckNot = {"a b"},
                                       .checkFile = "t.ll",
                                       .inputFile = "in",
                                       .enableVarScope = true});
  CHECK(callOf("FileCheck t.ll < in") ==
        filecheck::CallOptions{.prefixes = {"CHECK"},
                               .checkFile = "t.ll",
                               .inputFile = "in",
                               .defaultPrefix = true});
  CHECK(valueOf(planOf("RUN: llc | not FileCheck %s")).calls.empty());
}

TEST_CASE("a call's input is traced to the commands that made it") {
  RunPlan plan = valueOf(planOf("RUN: opt %s -o %t.bc\n"
                                "RUN: touch %t-other\n"
                                "RUN: llc %t.bc > %t.s\n"
                                "RUN: FileCheck %s < %t.s\n"
                                "RUN: opt -O2 %s -o %t.bc\n"
                                "RUN: llc < %t.bc | FileCheck %s\n"
                                "RUN: llc < %s | FileCheck %s\n"));
  REQUIRE(plan.calls.size() == 3);
  CHECK(plan.calls[0].earlierSteps == Indices{0, 2});
  CHECK(describe(plan.calls[0].producers) == "llc %t.bc > %t.s");
  CHECK(plan.calls[1].earlierSteps == Indices{4});
  CHECK(plan.calls[2].earlierSteps.empty());
}

TEST_CASE("the everyday RUN lines are plain") {
  for (StringRef line : {
           "opt -S -passes='function(dce)' < %s 2>&1 | FileCheck %s",
           R"(env A=1 not --crash llc "-x=a \"b\"$" %s -o /dev/null)",
           "rm -rf %t && mkdir -p %t && cd %t",
           "echo -n a > b; cat b | count 1",
           "llvm-link %S/*.ll -Rpass=.* &> %t || diff -u %s %t",
           "llc %s | FileCheck %s --implicit-check-not={{a}}x -DF=%t",
       })
    CHECK_MESSAGE(valueOf(planOf(("RUN: " + line).str())).obstacles.empty(),
                  line.str());
}

TEST_CASE("what is not plain is named") {
  for (auto [line, construct] :
       std::initializer_list<std::pair<StringRef, StringRef>>{
           {"echo $HOME", "an unquoted '$'"},
           {"echo \"`date`\"", "a '`' between double quotes"},
           {"opt -passes=function(dce)", "an unquoted '('"},
           {"echo a{b,c}", "an unquoted '{'"},
           {"! opt", "an unquoted '!'"},
           {"echo a >&2", "the redirection '>&2'"},
           {"opt 1> %t", "the redirection '1>'"},
           {"A=1 opt", "the shell's 'A=1'"},
           {"ulimit -n 5", "the shell's 'ulimit'"},
           {"cat -v %s", "this use of 'cat', which lit has built in"},
           {"not diff %s %t", "this use of 'diff', which lit has built in"},
           {R"(echo -e '\xff')", "this use of 'echo', which lit has built in"},
           {"env -i opt", "'env -i'"},
           {"ls *.o", "the wildcard '*.o'"},
           {"sed s,%t,, %s", "a path inside 's,%t,,'"},
           {"ls %T", "the substitution '%T'"},
           {"FileCheck %s > %t", "a use of FileCheck's own output"},
           {"opt | FileCheck %s || true",
            "a command that runs although FileCheck has failed"},
       }) {
    Diagnostics obstacles = valueOf(planOf(("RUN: " + line).str())).obstacles;
    REQUIRE_MESSAGE(!obstacles.empty(), line.str());
    CHECK(obstacles.front().message == construct.str());
  }
}

TEST_CASE("a run knows its part of a split-file test") {
  RunPlan plan = valueOf(planOf("RUN: split-file %s %t\n"
                                "RUN: llc %t/a.ll | FileCheck %s\n"
                                "RUN: cd %t\n"
                                "RUN: llc b.ll | FileCheck %s\n"));
  REQUIRE(plan.calls.size() == 2);
  CHECK(plan.calls[0].part == "a.ll");
  CHECK(plan.calls[1].part == "b.ll");
}

TEST_CASE("a condition is true, false or unknown") {
  CHECK(truthOf("yes || no && no") == ConditionValue(true));
  CHECK(truthOf("(yes || no) && no") == ConditionValue(false));
  CHECK(truthOf("!!yes && !target={{a|b}}") == ConditionValue(true));
  CHECK(truthOf("maybe || yes") == ConditionValue(true));
  CHECK(truthOf("maybe && no") == ConditionValue(false));
  for (StringRef unknown : {"!maybe", "maybe && yes", "(yes", "yes no", ""})
    CHECK_MESSAGE(!truthOf(unknown).has_value(), unknown.str());
}
