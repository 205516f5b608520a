#include "generate/Frontend.h"
#include "../Expect.h"

using recheck::generate::pipelineBefore;

TEST_CASE("A pipeline is cut before a pass, and its adaptors are closed") {
  llvm::StringRef pipeline =
      "a,function<eager>(b<x;y>,loop(c,d),b),cgscc(function(e)),f";
  CHECK(pipelineBefore(pipeline, "a", 1) == "");
  CHECK(pipelineBefore(pipeline, "b", 1) == "a");
  CHECK(pipelineBefore(pipeline, "d", 1) ==
        "a,function<eager>(b<x;y>,loop(c))");
  CHECK(pipelineBefore(pipeline, "b", 2) ==
        "a,function<eager>(b<x;y>,loop(c,d))");
  CHECK(pipelineBefore(pipeline, "e", 1) ==
        "a,function<eager>(b<x;y>,loop(c,d),b)");
  CHECK_FALSE(pipelineBefore(pipeline, "b", 3));
  CHECK_FALSE(pipelineBefore(pipeline, "x", 1));
}
