#include "../Expect.h"
#include "recheck/support/Files.h"
#include "recheck/support/Process.h"
#include "recheck/support/Regex.h"
#include "recheck/support/Sequence.h"
#include "recheck/support/WorkerPool.h"

#include <atomic>
#include <csignal>
#include <latch>

using namespace recheck;

namespace {

ProgramToStart shell(std::string script) {
  return {"/bin/sh", {"sh", "-c", std::move(script)}};
}

bool matches(StringRef pattern, StringRef text) {
  return valueOf(valueOf(UserRegex::compile(pattern)).foundIn(text));
}

} // namespace

TEST_CASE("users' patterns may look around, and match any bytes") {
  CHECK(matches(R"(^\s+add\b)", "  add x"));
  CHECK(matches("call (?!void)", "call i32"));
  CHECK_FALSE(matches("call (?!void)", "call void"));
  CHECK(matches(R"((\w+), \1)", "xor r1, r1"));
  CHECK(matches("^caf.$", "caf\xE9"));
  CHECK(matches("^" + escapeRegex("a[0].*(b)") + "$", "a[0].*(b)"));
  CHECK_FALSE(matches(escapeRegex("a.c"), "abc"));
  CHECK(failureOf(UserRegex::compile("(a")).starts_with("0: invalid pattern"));
}

TEST_CASE("both engines replace alike") {
  for (StringRef pattern : {R"(r(\d*))", R"((?=r)r(\d*))"})
    CHECK(valueOf(valueOf(UserRegex::compile(pattern))
                      .replaceAll("r1, [r22]", [](const UserRegex::Match &m) {
                        return "x" + m[1].str();
                      })) == "x1, [x22]");
}

TEST_CASE("a pattern compiled on demand finds what a compiled one does") {
  for (StringRef pattern :
       {R"((?<!(\.|-))\bllc\b(?!-))", "llcx?", "llcx*", "llcx{0,1}", "opt|llc",
        "(opt)?llc", "(?i)LLC", R"(\x6clc)", "[(]?llc|opt", R"(\(?llc|opt)",
        "[opt|l]lc", "(?#opt)llc", "l+c", "(?!opt)llc"}) {
    CAPTURE(pattern);
    UserRegex onDemand = UserRegex::compileOnDemand(pattern);
    CHECK(valueOf(onDemand.find("not clang")).empty());
    UserRegex::Match match = valueOf(onDemand.find("not llc -O0"));
    REQUIRE_FALSE(match.empty());
    CHECK(match.front() ==
          valueOf(valueOf(UserRegex::compile(pattern)).find("not llc -O0"))
              .front());
  }
  UserRegex invalid = UserRegex::compileOnDemand("llc(");
  CHECK(valueOf(invalid.find("opt")).empty());
  CHECK(failureOf(invalid.find("llc")).starts_with("0: invalid pattern"));
}

TEST_CASE("a pattern that would backtrack for ever does not") {
  std::string text = std::string(60, 'a') + "!b";
  CHECK_FALSE(matches("(a+)+b", text));
  CHECK(failureOf(valueOf(UserRegex::compile("(?=a)(a+)+b")).foundIn(text))
            .ends_with("reached the match limit"));
}

TEST_CASE("the longest increasing subsequence") {
  CHECK(longestIncreasing({5, 1, 2, 2, 9, 3}) == std::vector<size_t>{1, 3, 5});
  CHECK(longestIncreasing({}).empty());
}

TEST_CASE("a file is replaced only if it is as expected") {
  ScratchFolder folder = valueOf(ScratchFolder::create());
  std::string path = folder.path() + "/in/100%.ll";
  std::string bytes("a\0\r\n", 4);
  REQUIRE(failureOf(writeScratchFile(path, "old")).empty());
  CHECK(failureOf(replaceFile(path, "older", "new")) ==
        "0: the file was edited while it was being updated");
  CHECK(valueOf(readFile(path)) == "old");
  CHECK(failureOf(replaceFile(path, "old", bytes)).empty());
  CHECK(valueOf(readFile(path)) == bytes);
  CHECK(valueOf(readFileStart(path, 1)) == "a");
  CHECK(failureOf(readFile(path, 3)).starts_with("0: the file is larger"));
}

TEST_CASE("a scratch folder goes with what it holds") {
  std::string path;
  {
    ScratchFolder folder = valueOf(ScratchFolder::create());
    path = folder.path() + "/file";
    REQUIRE(failureOf(writeFile(path, "text")).empty());
  }
  CHECK(failureOf(readFile(path)).ends_with("No such file or directory"));
}

TEST_CASE("a pipeline keeps its streams and exit statuses apart") {
  PipelineResult result = valueOf(runPipeline(
      {shell("echo out; echo err >&2; exit 3"), shell("tr a-z A-Z; kill $$")}));
  CHECK(result.output == "OUT\n");
  CHECK(result.errors == "err\n");
  CHECK(result.statuses.at(0).describe() == "exited with status 3");
  CHECK(result.statuses.at(1).signal == SIGTERM);
}

TEST_CASE("a process gets its folder, environment and redirections") {
  ScratchFolder folder = valueOf(ScratchFolder::create());
  ProgramToStart process = shell("echo $A ${B-unset} >&2");
  process.environment = {"A=1", "B=2", "B"};
  process.redirects = {{Redirect::Mode::Append, 1, "log"},
                       {Redirect::Mode::Duplicate, 2, "1"}};
  for (int round = 0; round < 2; ++round)
    CHECK(valueOf(runPipeline(process, {folder.path()})).errors.empty());
  CHECK(valueOf(readFile(folder.path() + "/log")) == "1 unset\n1 unset\n");
}

TEST_CASE("both streams may outgrow a pipe") {
  PipelineResult result = valueOf(runPipeline(
      shell("head -c 300000 /dev/zero >&2; head -c 200000 /dev/zero")));
  CHECK(result.errors.size() == 300000);
  CHECK(result.output.size() == 200000);
}

TEST_CASE("a pipeline that cannot start or will not end is an error") {
  CHECK(failureOf(runPipeline(ProgramToStart{"/nowhere/llc", {"llc"}}))
            .starts_with("0: cannot start 'llc'"));
  CHECK(failureOf(runPipeline(shell("yes"), {.maxOutput = 1 << 20})) ==
        "0: 'sh' printed more than the limit of 1 MiB");
  // With its streams closed, only its exit is left to wait for.
  CHECK(failureOf(runPipeline(shell("exec >&- 2>&-; sleep 1000"),
                              {.timeout = std::chrono::seconds(1)})) ==
        "0: 'sh' did not finish in 1 s");
}

TEST_CASE("nested loops run each task once, within the number of jobs") {
  constexpr size_t size = 40;
  WorkerPool pool(3);
  std::vector<int> visits(size * size);
  std::atomic<int> active = 0;
  std::atomic<bool> tooMany = false;
  pool.forEach(size, [&](size_t outer) {
    pool.forEach(size, [&](size_t inner) {
      if (++active > 3)
        tooMany = true;
      ++visits[(outer * size) + inner];
      --active;
    });
  });
  CHECK(visits == std::vector<int>(size * size, 1));
  CHECK_FALSE(tooMany);
}

TEST_CASE("tasks run side by side, and the earliest failure wins") {
  WorkerPool pool(3);
  std::latch together(3);
  CHECK(failureOf(pool.tryEach(3, [&](size_t index) {
          together.arrive_and_wait();
          return index == 0
                     ? Error::success()
                     : Error(makeError(ErrorCode::BadInput, index, "failed"));
        })) == "1: failed");
}
