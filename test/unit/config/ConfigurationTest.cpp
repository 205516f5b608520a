#include "../Expect.h"

#include "config/Configuration.h"

using namespace recheck;

namespace {

bool excludes(const std::string &pattern, const std::string &path) {
  return config::Configuration{.path = "/top/.recheck.yaml",
                               .excludes = {pattern}}
      .isExcluded("/top/" + path);
}

} // namespace

TEST_CASE("'**' stands for any number of folders") {
  CHECK(excludes("a/**/b/c", "a/b/c"));
  CHECK(excludes("a/**/b/c", "a/b/x/b/b/c/d.ll"));
  CHECK_FALSE(excludes("a/**/b/c", "a/b/x/c"));
  CHECK_FALSE(excludes("a/**/b", "x/a/b"));
  CHECK(excludes("a/**", "a/b.ll"));
  CHECK_FALSE(excludes("a/**", "a"));
}

TEST_CASE("many of '**' take no time") {
  std::string pattern;
  std::string path;
  for (int count = 0; count < 30; ++count) {
    pattern += "**/a/";
    path += "a/a/";
  }
  CHECK(excludes(pattern + "b", path + "b"));
  CHECK_FALSE(excludes(pattern + "b", path + "c"));
}
