#include "../Expect.h"
#include "recheck/filecheck/Directive.h"
#include "recheck/filecheck/Pattern.h"

#include "llvm/ADT/StringExtras.h"

using namespace recheck;
using namespace recheck::filecheck;

namespace {

std::string partsOf(const std::optional<Directive> &directive) {
  return directive ? fmt::format("{}|{}|{}", directive->prefix,
                                 directive->suffix, directive->pattern)
                   : "";
}

std::string piecesOf(StringRef pattern) {
  Strings pieces;
  while (!pattern.empty()) {
    PatternPiece piece = consumePiece(pattern);
    pieces.push_back(fmt::format("{}{}", "TRDUNM"[static_cast<int>(piece.type)],
                                 piece.whole));
  }
  return llvm::join(pieces, "~");
}

} // namespace

TEST_CASE("a comment splits into prefix, suffix and pattern") {
  CHECK(partsOf(parseComment("  ; X86-64-NEXT:  ret ")) == "X86-64|-NEXT|ret");
  CHECK(partsOf(parseComment("//A-COUNT-12{LITERAL}: b")) ==
        "A|-COUNT-12{LITERAL}|b");
  CHECK(parseComment("//A-COUNT-12: b")->count == 12);
  CHECK(partsOf(parseComment("# SSE-2:")) == "SSE-2||");
  CHECK_FALSE(parseComment("; two words: a"));
  CHECK_FALSE(parseComment("entry: ; A: b"));
}

TEST_CASE(
    "FileCheck finds a directive anywhere, but not behind a comment prefix") {
  PrefixSet prefixes{"A", "O0-DAG"};
  CHECK(partsOf(findDirective("entry: /* A-NOT: b */", prefixes)) ==
        "A|-NOT|b */");
  CHECK(partsOf(findDirective("; O0-DAG: b", prefixes)) == "O0-DAG||b");
  CHECK_FALSE(findDirective("; BA: b", prefixes));
  CHECK_FALSE(findDirective("; COM: A: b", prefixes));
  CHECK(findDirective("; COM: A: b", prefixes, Strings{"NOTE"}));
  CHECK(hasDirective("x\n; A-EMPTY:\n", "A"));
  CHECK_FALSE(hasDirective("; A-B: c", "A"));
}

TEST_CASE("a pattern is cut where FileCheck cuts it") {
  CHECK(piecesOf("a{{b+}}[[[C:[0-9]]]][[C]][[#N+1]]") ==
        "Ta~R{{b+}}~T[~D[[C:[0-9]]]~T]~U[[C]]~N[[#N+1]]");
  CHECK(piecesOf("[[@LINE-1]] [[A") == "N[[@LINE-1]]~T ~M[[~TA");
}

TEST_CASE("numeric expressions define and use variables") {
  MentionedVariables variables;
  variables.add("[[A:.*]] [[$B]] [[#%x,C:mul(D,2)+@LINE]] {{[[E]]}}");
  CHECK(llvm::join(variables.defined, " ") == "A C");
  CHECK(llvm::join(variables.used, " ") == "$B D");
}

TEST_CASE("doubled brackets are escaped, single ones are not") {
  CHECK(escape("[a] {{b}} [[[c]]]") == R"([a] {{\{\{}}b}} {{\[\[\[}}c]]])");
}
