#include "AsmScrub.h"

#include "../common/Scrub.h"
#include "recheck/filecheck/Pattern.h"
#include "recheck/support/Text.h"

namespace recheck::formats {
namespace {

/// Whether a comment such as `xmm0 {%k1} {z} = xmm1[0,0]` describes a result.
bool describesShuffle(StringRef comment) {
  if (!comment.consume_front("mem")) {
    if (!startsWithAny(comment, {"xmm", "ymm", "zmm"}))
      return false;
    comment = comment.drop_front(3);
    if (consumeWhile(comment, isDigit).empty())
      return false;
  }
  if (comment.consume_front(" {%k")) {
    if (consumeWhile(comment, isDigit).empty() || !comment.consume_front("}"))
      return false;
    comment.consume_front(" {z}");
  }
  return comment.starts_with(" = ");
}

/// Replaces the operands of an x86 shuffle by a regex, since its comment says
/// more than they do.
void hideShuffleOperands(std::string &line, bool keepMemoryShuffles) {
  auto [code, comment] = StringRef(line).split('#');
  comment = comment.ltrim('#');
  StringRef operands = code.ltrim();
  if (consumeWhile(operands, isWordChar).empty() || operands.size() < 2 ||
      operands.front() != ' ' || !comment.consume_front(" ") ||
      !describesShuffle(comment) ||
      (keepMemoryShuffles && comment.split(" = ").second.contains("mem")))
    return;
  line = (code.drop_back(operands.size()) + " {{.*#+}} " + comment).str();
}

/// Replaces the offset before each `base` by `pattern`, such as the `8` of
/// `8(%rsp)`. `inOffset` tells which characters belong to an offset.
void blurOffsets(std::string &line, StringRef base, bool (*inOffset)(char),
                 StringRef pattern) {
  for (size_t at = line.find(base); at != std::string::npos;
       at = line.find(base, at + base.size())) {
    size_t start = at;
    while (start > 0 && inOffset(line[start - 1]))
      --start;
    if (start == at)
      continue;
    line.replace(start, at - start, pattern);
    at = start + pattern.size();
  }
}

/// Replaces a spill slot's offset, and the choice of stack or frame pointer, by
/// regexes, since neither matters to a test.
void blurSpillSlot(std::string &line) {
  for (size_t at = line.find("(%"); at != std::string::npos;
       at = line.find("(%", at + 1)) {
    StringRef base = StringRef(line).substr(at + 2, 4);
    StringRef before = StringRef(line).take_front(at).rtrim("0123456789");
    if (before.size() == at ||
        !llvm::is_contained({"esp)", "ebp)", "rsp)", "rbp)"}, base))
      continue;
    before.consume_back("-");
    line = (before + "{{[-0-9]+}}(%" + base.take_front() + "{{[sb]}}p)" +
            StringRef(line).substr(at + 6))
               .str();
    return;
  }
}

void blurConstantPools(std::string &line) {
  constexpr StringLiteral pattern = R"({{\.?LCPI[0-9]+_[0-9]+}})";
  for (size_t at = line.find("LCPI"); at != std::string::npos;
       at = line.find("LCPI", at + 1)) {
    StringRef rest = StringRef(line).substr(at + 4);
    if (consumeWhile(rest, isDigit).empty() || !rest.consume_front("_") ||
        consumeWhile(rest, isDigit).empty())
      continue;
    size_t start = at > 0 && line[at - 1] == '.' ? at - 1 : at;
    line.replace(start, line.size() - rest.size() - start, pattern);
    at = start + pattern.size() - 1;
  }
}

void scrubX86(std::string &line, const languages::SourceWithChecks &context) {
  const testfile::CheckOptions &options = context.options;
  hideShuffleOperands(line, options.keepMemoryShuffles);
  if ((line.ends_with("Spill") || line.ends_with("Reload")) &&
      (options.scrubStackOffsets || !context.quirks.optionalSpillScrub))
    blurSpillSlot(line);
  if (options.scrubStackOffsets)
    for (StringRef base : {"(%esp)", "(%rsp)"})
      blurOffsets(line, base, isDigit, "{{[0-9]+}}");
  if (options.scrubRipOffsets)
    blurOffsets(
        line, "(%rip)", [](char c) { return isWordChar(c) || c == '.'; },
        "{{.*}}");
  if (!options.checkData)
    blurConstantPools(line);
}

void dropLoopComment(std::string &line) {
  for (StringRef comment : {"# =>This Inner Loop Header:", "# in Loop:"})
    if (size_t at = line.find(comment); at != std::string::npos)
      line.resize(at + 1);
  // Remove the `#` that is left of llc's loop comment, unless it is alone on
  // its line. Such a line must stay, or the `-NEXT` check of the line below
  // would fail.
  if (StringRef code = line; code.consume_back("#") && !code.trim().empty())
    line.resize(code.rtrim().size());
}

bool isKillComment(StringRef line) {
  line = line.ltrim();
  return line.starts_with("#") && line.ltrim('#').ltrim().starts_with("kill:");
}

} // namespace

std::string scrubAssembly(ArrayRef<StringRef> lines, const AsmDialect &dialect,
                          const languages::SourceWithChecks &context) {
  auto wants = [&](AsmDialect::Scrub scrub) {
    return (dialect.scrubs & scrub) != 0;
  };
  // Drop a `# kill:` comment only if it is the first line of the body, as
  // LLVM's update scripts do.
  if (wants(AsmDialect::KillComment) && lines.size() > 1 &&
      isKillComment(lines[0]))
    lines = lines.drop_front();

  std::string body;
  std::string line;
  for (StringRef printed : lines) {
    line.clear();
    appendAsmLine(printed, line);
    line = filecheck::escape(std::move(line));
    if (wants(AsmDialect::X86))
      scrubX86(line, context);
    if (wants(AsmDialect::LoopComments))
      dropLoopComment(line);
    body += line;
    body += '\n';
  }
  // Drop the body's last line feed, as LLVM's scripts do for this target. With
  // a `--filter` they keep it for all targets.
  if (wants(AsmDialect::LastLineFeed) && context.options.filters.empty() &&
      !lines.empty() && !line.empty())
    body.pop_back();
  return body;
}

std::string blurReturnWidth(StringRef body) {
  constexpr StringLiteral either = "ret{{[l|q]}}";
  return replaceAll(replaceAll(body, "retl", either), "retq", either);
}

} // namespace recheck::formats
