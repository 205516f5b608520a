#include "generate/CleanIr.h"
#include "generate/Recipe.h"
#include "generate/Template.h"
#include "recheck/support/Diagnostic.h"

#include <doctest/doctest.h>

namespace recheck::generate {
namespace {

using Strings = std::vector<std::string>;

Strings textsOf(StringRef yaml, StringRef setting = "") {
  TestTemplate source = llvm::cantFail(parseTemplate(yaml));
  if (!setting.empty())
    llvm::cantFail(overrideAxis(source, setting));
  Strings texts;
  for (const TemplateInstance &instance : llvm::cantFail(expand(source, false)))
    texts.push_back(StringRef(instance.text).rtrim().str());
  return texts;
}

std::string runLinesFor(const Strings &targets, Strings pipelines = {}) {
  RunLineRecipe recipe{.pipelines = std::move(pipelines)};
  for (StringRef target : targets)
    recipe.targets.push_back(llvm::cantFail(TargetSpec::parse(target)));
  Expected<std::string> lines = recipe.runLines({});
  return lines ? *lines : llvm::toString(lines.takeError());
}

TEST_CASE("function names are readable and unique") {
  CHECK(textsOf("axes: {v: [<4 x i32>, <vscale x 2 x i8>, -1, 1, '', a b, a-b, "
                "a_b_2]}\nbody: '{{name}}'") ==
        Strings{"v4i32", "nxv2i8", "neg1", "test_1", "test", "a_b", "a_b_2",
                "a_b_2_2"});
}

TEST_CASE("values stay text") {
  CHECK(textsOf("axes: {v: [a]}\nname: f\nbody: '{{name}} {{v}}'",
                "v={ i8, i1 },<&\"{{name}}\">,false") ==
        Strings{"f { i8, i1 }", "f_2 <&\"{{name}}\">", "f_3 false"});
}

TEST_CASE("empty, false and missing fields turn a section off") {
  CHECK(textsOf("axes:\n"
                "  v: [{name: a, on: x}, {name: b, on: ''}, {name: c},\n"
                "      {name: d, on: false}]\n"
                "body: '{{name}}{{#v.on}}+{{v.on}}{{v.name}}{{/v.on}}"
                "{{^v.on}}-{{/v.on}}'") == Strings{"a+xa", "b-", "c-", "d-"});
}

TEST_CASE("a template may have a byte order mark and CRLF") {
  CHECK(textsOf("\xEF\xBB\xBF"
                "axes: {v: [a]}\r\nbody: |\r\n  {{name}}\r\n  end") ==
        Strings{"a\nend"});
}

TEST_CASE("a bad template gets a located error") {
  struct Case {
    std::string yaml;
    unsigned line;
    StringRef message;
  };
  const std::string axes = "axes:\n  v: [a, b]\n";
  const std::string body = "body: |\n  {{name}}\n";
  for (const Case &bad : std::vector<Case>{
           {"", 1, "must be a mapping"},
           {axes, 1, "needs 'axes' and a 'body'"},
           {axes + "boddy: x\n", 3, "unknown key 'boddy'"},
           {axes + axes, 3, "given twice"},
           {axes + "language: c\n", 3, "'ir' or 'mir'"},
           {axes + "name: 'x\n", 4, "bad YAML"},
           {axes + "name: \xE9\n", 3, "not UTF-8"},
           {axes + "name: *x\n", 3, "aliases"},
           {axes + "name: " + std::string(99, '[') + std::string(99, ']'), 3,
            "too deeply"},
           {axes + "  w: []\n", 3, "not empty"},
           {axes + "  w: [x, x]\n", 3, "twice"},
           {axes + "  name: [x]\n", 3, "cannot be called"},
           {axes + "  w: [{ir: x}]\n", 3, "needs a 'name'"},
           {axes + "  w: [x, {name: y}]\n", 3, "or none"},
           {axes + "  w: [{name: x, bits: 8}]\n" + body, 3, "no tag uses"},
           {axes + body + "exclude:\n  - {v: c}\n", 6, "no value 'c'"},
           {axes + body + "exclude:\n  - {w: a}\n", 6, "no axis 'w'"},
           {axes + body + "---\na: b\n", 6, "more than one"},
           {axes + "body: x\n", 3, "must use {{name}}"},
           {axes + body + "  {{v\n", 5, "lacks its"},
           {axes + body + "  {{v.x}}\n", 5, "has a field 'x'"},
           {axes + body + "  {{#v}}\n  x\n", 5, "never closed"},
           {axes + body + "  {{/v}}\n", 5, "no open section"},
           {axes + body + "  {{>v}}\n", 5, "not supported"}}) {
    CAPTURE(bad.yaml);
    Diagnostics found = toDiagnostics(parseTemplate(bad.yaml).takeError());
    REQUIRE(found.size() == 1);
    CAPTURE(found.front().message);
    CHECK(found.front().place.line == bad.line);
    CHECK(StringRef(found.front().message).contains(bad.message));
  }
}

TEST_CASE("options stay text in a RUN line") {
  CHECK(runLinesFor({}, {"a<%s>|b'"}) ==
        "; RUN: opt -S -passes='a<%%s>|b'\\''' < %s | FileCheck %s\n");
  CHECK(runLinesFor({}, {"a\nb"}).starts_with("a RUN line cannot hold"));
}

TEST_CASE("a prefix says what sets its line apart") {
  CHECK(runLinesFor({"arm:cortex-a8", "arm:cortex-a9+neon,-vfp3"}) ==
        "; RUN: llc -mtriple=arm -mcpu=cortex-a8 < %s | FileCheck %s "
        "--check-prefixes=CORTEX-A8\n"
        "; RUN: llc -mtriple=arm -mcpu=cortex-a9 -mattr=+neon,-vfp3 < %s | "
        "FileCheck %s --check-prefixes=CORTEX-A9\n");
  CHECK_FALSE(StringRef(runLinesFor({"arm", "arm:+not"})).contains("=NOT"));
}

TEST_CASE("attributes that need a group keep one") {
  CHECK(cleanIr("declare void @f() #3\ndeclare void @g() #4\n"
                "attributes #3 = { alignstack=16 \"target-cpu\"=\"x\" }\n"
                "attributes #4 = { noinline }\n",
                {}) == "declare void @f() #0\ndeclare void @g() noinline\n\n"
                       "attributes #0 = { alignstack=16 }\n");
}

} // namespace
} // namespace recheck::generate
