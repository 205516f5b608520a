#include "Paragraphs.h"

#include "recheck/languages/assembly/Statements.h"
#include "recheck/testfile/Document.h"

#include "llvm/ADT/DenseSet.h"

namespace recheck::formats::mc {
namespace {

struct McTestParagraph {
  llvm::MutableArrayRef<Line> lines;
  enum class Rank { Header, RunLines, Other } rank = Rank::Other;
  StringRef key;
};

bool isRunLine(const Line &line) {
  std::optional<filecheck::Directive> check =
      filecheck::parseComment(line.text);
  return check && check->prefix == "RUN" && check->suffix.empty();
}

/// Splits the test into paragraphs at blank lines. A second blank line belongs
/// to the next paragraph. The first paragraph may be empty, since the header
/// will stand in it.
std::vector<McTestParagraph>
splitParagraphs(llvm::MutableArrayRef<Line> lines) {
  std::vector<McTestParagraph> paragraphs;
  size_t start = 0;
  for (size_t index = 0; index + 1 < lines.size(); ++index)
    if (lines[index].text.empty() && (index > start || index == 0)) {
      paragraphs.push_back({lines.slice(start, index - start)});
      start = index + 1;
    }
  paragraphs.push_back({lines.drop_front(start)});
  return paragraphs;
}

} // namespace

void arrangeParagraphs(Lines &lines, const testfile::CheckOptions &options,
                       StringRef comment,
                       function_ref<StringRef(const Line &)> sortKey) {
  std::vector<McTestParagraph> paragraphs;
  llvm::DenseSet<StringRef> subjects;
  for (McTestParagraph &paragraph : splitParagraphs(lines)) {
    const Line *subject = llvm::find_if(paragraph.lines, [&](const Line &line) {
      return languages::isSourceLine(line.text, comment) || isRunLine(line);
    });
    if (subject != paragraph.lines.end()) {
      if (options.unique && !subjects.insert(subject->text).second)
        continue;
      paragraph.key = sortKey(*subject);
      if (isRunLine(*subject))
        paragraph.rank = McTestParagraph::Rank::RunLines;
    } else if (paragraphs.empty()) {
      paragraph.rank = McTestParagraph::Rank::Header;
    } else {
      paragraph.key = paragraph.lines.front().text;
    }
    paragraphs.push_back(paragraph);
  }
  if (options.sort)
    llvm::stable_sort(
        paragraphs, [](const McTestParagraph &a, const McTestParagraph &b) {
          return std::tie(a.rank, a.key) < std::tie(b.rank, b.key);
        });

  Lines arranged;
  arranged.reserve(lines.size());
  for (const McTestParagraph &paragraph : paragraphs) {
    if (&paragraph != &paragraphs.front())
      arranged.emplace_back();
    std::ranges::move(paragraph.lines, std::back_inserter(arranged));
  }
  lines = std::move(arranged);
}

} // namespace recheck::formats::mc
