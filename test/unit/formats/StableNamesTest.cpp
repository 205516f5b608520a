#include "formats/common/StableNames.h"

#include "../Expect.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"

using namespace recheck;
using namespace recheck::formats;

namespace {

/// The variables of `fresh`, line by line, after they took the names of `old`.
Strings renamed(const Strings &old, const Strings &fresh, StringRef fixed = "",
                bool wholeBlocks = false) {
  auto shapesOf = [&](const Strings &checks) {
    std::vector<CheckWithoutVariables> shapes;
    for (const std::string &check : checks)
      shapes.push_back(shapeOfCheck(check, wholeBlocks));
    return shapes;
  };
  std::vector<CheckWithoutVariables> shapes = shapesOf(fresh);
  llvm::StringMap<std::string> names = stabilizeNames(
      shapesOf(old), shapes, [&](StringRef name) { return name == fixed; });
  Strings lines;
  for (const CheckWithoutVariables &shape : shapes) {
    Strings variables;
    for (StringRef variable : shape.variables)
      variables.push_back(names.contains(variable) ? names.at(variable)
                                                   : variable.str());
    lines.push_back(llvm::join(variables, " "));
  }
  return lines;
}

} // namespace

TEST_CASE("two values can exchange their names") {
  CHECK(renamed({"[[B:%.*]] = load", "[[A:%.*]] = neg [[B]]"},
                {"[[A:%.*]] = load", "[[B:%.*]] = neg [[A]]"}) ==
        Strings{"B", "A B"});
}

TEST_CASE("a new value gives way to the one that had its name") {
  Strings lines =
      renamed({"[[TMP1:%.*]] = load", "ret [[TMP1]]"},
              {"[[TMP1:%.*]] = alloca", "[[TMP2:%.*]] = load", "ret [[TMP2]]"});
  CHECK(lines == Strings{"TMP2", "TMP1", "TMP1"});
}

TEST_CASE("one old name never goes to two values") {
  Strings lines =
      renamed({"[[X:%.*]] = load", "use [[X]]"},
              {"[[A:%.*]] = load", "[[B:%.*]] = call", "use [[B]]"});
  CHECK(lines[0] != lines[1]);
  CHECK(lines[1] == lines[2]);
  CHECK(llvm::is_contained(lines, "X"));
}

TEST_CASE("a fixed name is neither changed nor given away") {
  CHECK(renamed({"[[OLD:%.*]] = neg [[ARG]]"}, {"[[NEW:%.*]] = neg [[ARG]]"},
                "ARG") == Strings{"OLD ARG"});
  CHECK(renamed({"use [[OLD]]"}, {"use [[ARG]]"}, "ARG") == Strings{"ARG"});
  CHECK(renamed({"[[ARG:%.*]] = load"}, {"[[NEW:%.*]] = load"}, "ARG") ==
        Strings{"NEW"});
}

TEST_CASE("settled names tell lines of one shape apart") {
  CHECK(renamed({"[[P:%.*]] = first", "[[Q:%.*]] = second",
                 "[[NP:%.*]] = neg [[P]]", "[[NQ:%.*]] = neg [[Q]]"},
                {"[[A:%.*]] = first", "[[B:%.*]] = second",
                 "[[C:%.*]] = neg [[B]]"}) == Strings{"P", "Q", "NQ Q"});
}

TEST_CASE("blocks pass their names on only if they are lifted whole") {
  Strings old{"br label %[[OLD:.*]]"};
  Strings fresh{"br [[NEW:.*]]"};
  CHECK(renamed(old, fresh) == Strings{"NEW"});
  CHECK(renamed(old, fresh, "", /*wholeBlocks=*/true) == Strings{"OLD"});
}

TEST_CASE(
    "in a long chain of equal lines, each value keeps a name of its own") {
  auto chain = [](StringRef stem, unsigned size) {
    Strings lines{fmt::format("[[{}0:%.*]] = load", stem)};
    for (unsigned at = 1; at < size; ++at)
      lines.push_back(
          fmt::format("[[{0}{1}:%.*]] = neg [[{0}{2}]]", stem, at, at - 1));
    return lines;
  };
  Strings lines = renamed(chain("OLD", 300), chain("NEW", 301));
  llvm::StringSet<> defined;
  for (StringRef line : lines)
    defined.insert(line.split(' ').first);
  CHECK(defined.size() == 301);
  CHECK(lines[0] == "OLD0");
  CHECK(llvm::count_if(defined.keys(), [](StringRef name) {
          return name.starts_with("OLD");
        }) == 300);
}
