#include "recheck/languages/Items.h"

#include "recheck/languages/ir/IrInstruction.h"
#include "recheck/support/Format.h"
#include "recheck/testfile/TestFile.h"

#include <doctest/doctest.h>

using namespace recheck;

namespace {

/// Each item as `function:first-last`, with the numbers of its lines of code.
std::string itemsOf(StringRef text) {
  Lines lines = testfile::TestFile(text).lines();
  std::string found;
  for (const languages::SourceItem &item :
       findItems(lines, languages::findSyntax(lines)))
    found +=
        fmt::format("{}:{}-{} ", item.function, item.firstCode + 1, item.end);
  return found;
}

std::string partsOf(StringRef line) {
  std::optional<languages::IrInstruction> parsed =
      languages::parseInstruction(line);
  if (!parsed)
    return "none";
  std::string text = fmt::format("{}|{}|", parsed->result, parsed->opcode);
  for (StringRef flag : parsed->flags)
    text += fmt::format("{};", flag);
  text += fmt::format("|{}{}|{}", parsed->predicate, parsed->callee,
                      parsed->resultType);
  for (const auto &[type, value] : parsed->operands)
    text += fmt::format("|{}:{}", type, value);
  return text;
}

} // namespace

TEST_CASE("the items of IR are its functions and its other lines") {
  CHECK(itemsOf("@g = global { i8 } { i8 0 } ; }\n"
                "define { i8 } @\"a;b\"()\n{\n  ret { i8 } poison\n}\n"
                "; comment\ndefine void @f() { ret void }\n") ==
        ":1-1 a;b:2-5 f:7-7 ");
}

TEST_CASE("a stray bracket does not hide the next function") {
  CHECK(itemsOf("junk (\ndefine void @f() {\n}\n") == ":1-1 f:2-3 ");
}

TEST_CASE("the items of MIR are its documents, and the IR of its module") {
  CHECK(itemsOf("--- |\n  define void @f() { ret void }\n...\n"
                "---\nname: f\nbody: |\n  bb.0:\n...\n---\nname: g\n") ==
        ":1-1 f:2-2 f:4-8 g:9-10 ");
}

TEST_CASE("the functions of an MLIR module are items, in any dialect") {
  CHECK(
      itemsOf("gpu.module @m {\n  gpu.func @f() {\n    gpu.return\n  }\n}\n") ==
      "m:1-1 f:2-4 :5-5 ");
}

TEST_CASE("the items of C end at a brace or a semicolon") {
  CHECK(
      itemsOf("// RUN: true\n#include <a.h>\nint x;\n"
              "__attribute__((cold)) int *f(int a) {\n  return 0; // }\n}\n") ==
      ":2-2 :3-3 f:4-6 ");
}

TEST_CASE("an instruction has flags, and operands with types") {
  CHECK(
      partsOf("  %s = add nuw nsw <2 x i8> %x, splat (i8 1), !dbg !7 ; sum") ==
      "%s|add|nuw;nsw;|||<2 x i8>:%x|<2 x i8>:splat (i8 1)");
  CHECK(partsOf("%c = icmp samesign ult i8 %x, 3") ==
        "%c|icmp|samesign;|ult||i8:%x|i8:3");
  CHECK(partsOf("%z = zext nneg i8 %x to i32") == "%z|zext|nneg;||i32|i8:%x");
  CHECK(partsOf("%v = load i32, ptr %p, align 4") == "%v|load||||i32:|ptr:%p");
  CHECK(partsOf("%m = tail call nnan float @f(float noundef %a, i1 true) #0") ==
        "%m|call|nnan;|@f|float|float noundef:%a|i1:true");
  CHECK(partsOf("store <2 x i8> <i8 1, i8 2>, ptr @g") ==
        "|store||||<2 x i8>:<i8 1, i8 2>|ptr:@g");
  CHECK(partsOf("unreachable") == "|unreachable|||");
  CHECK(partsOf("entry:") == "none");
  CHECK(partsOf("define void @f() {") == "none");
}
