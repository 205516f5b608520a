#include "Transcript.h"

#include "Addresses.h"
#include "TestPaths.h"
#include "Values.h"
#include "recheck/formats/MachineSpecifics.h"
#include "recheck/support/Text.h"

namespace recheck::formats::text {
namespace {

/// The most output that gets checks, since nobody would review more.
constexpr size_t maxLines = 2000;
constexpr size_t maxKibibytes = 512;
/// The longest line that gets a check. FileCheck's time for a pattern grows
/// with the square of its length.
constexpr size_t maxLineSize = 8000;

constexpr size_t tabWidth = 8;

std::string sourceWithoutChecks(const SourceWithChecks &context) {
  std::string source;
  for (const Line &line : context.lines)
    if (!line.owner)
      source.append(line.text).push_back('\n');
  return source;
}

/// Whether the test's `source` spells out `text`, which is then the same on any
/// machine. Debug information joins a directory and a name that stand apart in
/// the source.
bool spellsOut(StringRef source, StringRef text) {
  if (source.contains(text))
    return true;
  for (; text.starts_with("/"); text = text.rsplit('/').first)
    if (source.contains((text + "\"").str()) ||
        source.contains((text + "/\"").str()))
      return true;
  return false;
}

Error checkSize(ArrayRef<StringRef> lines, const GeneratedRunLine &run) {
  size_t bytes = 0;
  for (StringRef line : lines) {
    if (line.size() > maxLineSize)
      return makeError(
                 ErrorCode::Limit, run.line,
                 "'{}' prints a line of {} bytes, and the most is {}: '{}...'",
                 run.compiler->name(), line.size(), maxLineSize,
                 line.take_front(60))
          .withHint("--filter-out skips it");
    bytes += line.size();
  }
  if (lines.size() <= maxLines && bytes <= maxKibibytes * 1024)
    return Error::success();
  return makeError(ErrorCode::Limit, run.line,
                   "'{}' prints {} ({} KiB) to check, and the most is {} lines "
                   "or {} KiB",
                   run.compiler->name(), countOf(lines.size(), "line"),
                   llvm::divideCeil(bytes, 1024), maxLines, maxKibibytes)
      .withHint("make it print less, or choose lines with --filter, "
                "--filter-out or --filter-out-after");
}

/// For each of `lines`, which are parts of `output`, its position there.
std::vector<size_t> positionsOf(ArrayRef<StringRef> lines, StringRef output) {
  std::vector<size_t> positions;
  size_t position = 0;
  const char *counted = output.begin();
  for (StringRef line : lines) {
    position += std::count(counted, line.begin(), '\n');
    positions.push_back(position);
    counted = line.begin();
  }
  return positions;
}

std::string expandTabs(StringRef text) {
  std::string expanded;
  for (char c : text)
    if (c == '\t')
      expanded.append(tabWidth - (expanded.size() % tabWidth), ' ');
    else
      expanded += c;
  return expanded;
}

/// Chains checks with `-NEXT` and `-EMPTY`, as long as no line is left out.
class NextCheckChain {
public:
  explicit NextCheckChain(const lit::RunPlan &plan)
      : isExact(countsEveryBlank(plan)),
        matchesFullLines(llvm::all_of(plan.calls,
                                      [](const lit::CheckCall &call) {
                                        return call.check.matchFullLines;
                                      })),
        keepsTabs(llvm::any_of(plan.calls, [](const lit::CheckCall &call) {
          return call.check.strictWhitespace;
        })) {}

  void add(size_t position, StringRef line, StringRef pattern,
           bool isUnordered) {
    if (pattern.empty() && position == nextPosition) {
      ++emptyLines;
      ++nextPosition;
    }
    // A blank line or a lone `{{.*}}` gets no check: FileCheck would match it
    // on the line before.
    if (pattern.trim().empty() || pattern.trim() == anything)
      return;
    bool follows = position == nextPosition && !checks.empty() &&
                   !isUnordered && !followsGroup;
    followsGroup = isUnordered;
    for (; follows && emptyLines > 0; --emptyLines)
      checks += "-EMPTY:\n";
    StringRef suffix = follows ? "-NEXT:" : ":";
    checks +=
        fmt::format("{:{}}", isUnordered ? "-DAG:" : suffix, isExact ? 1 : 7);
    StringRef text = pattern.rtrim();
    checks += keepsTabs ? text.str() : expandTabs(text);
    if (isExact && text != pattern)
      checks += "{{[[:blank:]]+}}";
    else if (!matchesFullLines && filecheck::lastTokenMayGrow(text, line))
      checks += line == line.rtrim() ? filecheck::lineEnd : "{{[[:blank:]]*$}}";
    checks += '\n';
    nextPosition = position + 1;
    emptyLines = 0;
  }

  std::string checks;

private:
  bool isExact;
  bool matchesFullLines;
  bool keepsTabs;
  bool followsGroup = false;
  size_t nextPosition = 0;
  size_t emptyLines = 0;
};

} // namespace

bool countsEveryBlank(const lit::RunPlan &plan) {
  return llvm::any_of(plan.calls, [](const lit::CheckCall &call) {
    return call.check.strictWhitespace && call.check.matchFullLines;
  });
}

Expected<std::string> transcribe(const GeneratedRunLine &run,
                                 const SourceWithChecks &context,
                                 exec::Runner &runner) {
  StringRef output = run.actualOutput->text;
  if (output.contains('\0'))
    return "";
  std::vector<StringRef> lines;
  if (Error error = context.filter.apply(output).moveInto(lines))
    return error;
  if (Error error = checkSize(lines, run))
    return error;
  AddressCaptures addresses(lines, run, context);
  TestPathsInOutput testPaths(runner);
  StringRef source = context.once(sourceWithoutChecks);
  PrefixSet prefixes;
  for (const lit::CheckCall &call : run.plan->calls)
    prefixes.insert_range(call.check.prefixes);
  auto holesIn = [&](StringRef line) {
    Wildcards wildcards;
    testPaths.find(line, wildcards);
    for (StringRef part : findMachineSpecifics(
             line, [&](StringRef text) { return spellsOut(source, text); }))
      wildcards.push_back({part});
    addresses.find(line, wildcards);
    findUnquotable(line, prefixes, wildcards);
    sortAndDropOverlaps(wildcards);
    return wildcards;
  };

  // Comparing the outputs of two copies of the test may have marked more text
  // as varying than our own wildcards cover. Use the marked line only in that
  // case. Our own patterns are more exact, and need no copies at the next
  // update.
  std::vector<StringRef> marked =
      splitLines(run.dependsOnFile() ? StringRef(run.output->text) : "");
  std::vector<size_t> positions = positionsOf(lines, output);
  std::vector<Wildcards> wildcards;
  for (auto [line, position] : llvm::zip(lines, positions)) {
    wildcards.push_back(holesIn(line));
    if (position < marked.size() &&
        !hasSameText(line, wildcards.back(), marked[position]))
      wildcards.back() = holesIn(line = marked[position]);
  }
  addresses.capture(lines, wildcards);
  if (SsaValueCaptures values; context.path.ends_with(".mlir"))
    for (auto [line, ofLine] : llvm::zip(lines, wildcards)) {
      values.find(line, ofLine);
      sortAndDropOverlaps(ofLine);
    }

  NextCheckChain chain(*run.plan);
  for (auto [line, ofLine, position] : llvm::zip(lines, wildcards, positions))
    chain.add(position, line, patternOf(line, ofLine),
              position < run.isUnordered.size() && run.isUnordered[position]);
  return std::move(chain.checks);
}

} // namespace recheck::formats::text
