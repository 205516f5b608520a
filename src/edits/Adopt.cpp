// An old check is replaced if it stands in the block of a function that gets
// generated checks, or if it plainly matches a line of one. Any other is about
// something that we do not generate, and stays.

#include "Adopt.h"

#include "recheck/filecheck/Pattern.h"
#include "recheck/support/Text.h"

#include "llvm/ADT/DenseMap.h"

namespace recheck::edits {
namespace {

using engine::Run;
using engine::Section;
using languages::EmptySlot;

/// The literal words of a pattern, between its regexes and variables.
std::vector<StringRef> literalWords(StringRef pattern) {
  llvm::SmallVector<StringRef> words;
  while (!pattern.empty())
    if (filecheck::Piece piece = filecheck::consumePiece(pattern);
        piece.type == filecheck::Piece::Type::Text)
      llvm::SplitString(piece.whole, words);
  return {words.begin(), words.end()};
}

bool hasLineWith(StringRef text, ArrayRef<StringRef> words) {
  for (size_t at = text.find(words.front()); at != StringRef::npos;) {
    StringRef line = text.slice(at, text.find('\n', at));
    at = text.find(words.front(), at + line.size());
    if (llvm::all_of(words, [&](StringRef word) {
          size_t found = line.find(word);
          line = line.substr(found).substr(word.size());
          return found != StringRef::npos;
        }))
      return true;
  }
  return false;
}

bool isComment(const Line &line) {
  return startsWithAny(StringRef(line.text).ltrim(), {";", "#", "//"});
}

class Adopter {
public:
  Adopter(const Section &section, engine::Workpiece &piece)
      : section(section), lines(section.context.lines), piece(piece) {
    for (const auto &item : section.outline)
      if (const auto *slot = std::get_if<EmptySlot>(&item))
        addSlot(*slot);
  }

  void rewrite(Lines &out) {
    std::vector<Fate> fates(lines.size(), Fate::Source);
    // For each prefix, the function of its latest label.
    llvm::StringMap<std::string> labelled;
    for (const testfile::Check &check : section.oldChecks.all())
      if (section.optionSpans.at(check.index).enabled)
        fates[check.index] = decide(check, labelled);

    for (size_t index = 0; index < lines.size(); ++index) {
      bool fenced = fates[index] == Fate::Kept;
      if (fenced && (index == 0 || fates[index - 1] != Fate::Kept))
        out.push_back(fence(lines[index], "--disable"));
      // A bare comment only separated blocks of checks.
      if (index > 0 && fates[index - 1] == Fate::Replaced &&
          StringRef(lines[index].text).trim() == section.context.checkComment)
        fates[index] = Fate::Replaced;
      if (fates[index] != Fate::Replaced)
        out.push_back(lines[index]);
      else
        piece.accountedFor.insert(lines[index].number);
      if (fenced &&
          (index + 1 == lines.size() || fates[index + 1] != Fate::Kept))
        out.push_back(fence(lines[index], "--enable"));
    }
  }

private:
  enum class Fate { Source, Replaced, Kept };

  void addSlot(const EmptySlot &slot) {
    for (const Run &run : section.runs)
      for (const merge::Unit &unit : run.units)
        if (slot.holds == EmptySlot::Holds::AllUnits ||
            (slot.holds == EmptySlot::Holds::Unit && unit.name == slot.name)) {
          std::string text = "define " + unit.returnType + "@" + unit.label +
                             unit.signature + " {\nname: " + unit.label + "\n" +
                             unit.body + "}\n";
          for (const std::string &prefix : run.prefixes)
            generated[prefix][unit.name] += text;
        }
    if (slot.holds == EmptySlot::Holds::Unit)
      functionAtLine[slot.line] = slot.name;
  }

  Line fence(const Line &beside, StringRef option) const {
    StringRef text = StringRef(beside.text).ltrim();
    StringRef marker = text.take_front(text.starts_with("//") ? 2 : 1);
    return {(indentOf(beside.text) + marker + " UTC_ARGS: " + option).str()};
  }

  /// The function that the line at `index` stands in, or directly above.
  StringRef functionAround(size_t index) const {
    size_t below = index;
    while (below < lines.size() && isComment(lines[below]))
      ++below;
    if (below < lines.size() && functionAtLine.contains(lines[below].number))
      return functionAtLine.at(lines[below].number);
    for (size_t above = index; above-- > 0;) {
      StringRef text = lines[above].text;
      if (text.starts_with("}") || text.starts_with("..."))
        break;
      if (auto found = functionAtLine.find(lines[above].number);
          found != functionAtLine.end())
        return text.ends_with("}") ? "" : StringRef(found->second);
    }
    return "";
  }

  /// Whether the next check of the prefix is a label with only comments before
  /// it. What precedes a label, such as a constant pool, is outside its block.
  bool precedesLabel(const testfile::Check &check) const {
    for (size_t index = check.index + 1;
         index < lines.size() && isComment(lines[index]); ++index)
      if (auto next = filecheck::parseComment(lines[index].text);
          next && next->prefix == check.prefix &&
          next->kind == filecheck::Kind::Label)
        return true;
    return false;
  }

  bool isCovered(const testfile::Check &check, StringRef function) {
    if (check.kind == filecheck::Kind::Not)
      return false;
    std::vector<StringRef> words = literalWords(check.pattern);
    llvm::StringMap<std::string> &texts = generated[check.prefix];
    if (words.empty())
      return true;
    if (!function.empty())
      return hasLineWith(texts[function], words);
    return llvm::any_of(texts, [&](const auto &text) {
      return hasLineWith(text.second, words);
    });
  }

  Fate decide(const testfile::Check &check,
              llvm::StringMap<std::string> &labelled) {
    llvm::StringMap<std::string> &texts = generated[check.prefix];
    auto isGenerated = [&](StringRef name) {
      auto text = texts.find(name);
      return text != texts.end() && !text->second.empty();
    };
    if (check.kind == filecheck::Kind::Label ||
        (check.kind != filecheck::Kind::Not &&
         check.pattern.starts_with("define "))) {
      std::string name =
          check.kind == filecheck::Kind::Label
              ? check.owner->unit.name
              : section.runs.front().format->unitInLabel(check.pattern);

      if (isGenerated(name)) {
        labelled[check.prefix] = name;
        blockEnd = endOfComments(check.index);
        return previous = Fate::Replaced;
      }
      labelled.erase(check.prefix);
    }

    StringRef function = functionAround(check.index);
    if (check.index < blockEnd && labelled.contains(check.prefix))
      function = labelled[check.prefix];
    else if (precedesLabel(check))
      function = "";
    if (!isGenerated(function))
      function = "";

    // These lean on the check before them, and share its fate.
    bool continues = check.continues();
    if (continues && previous == Fate::Kept)
      return previous;
    bool covered = isCovered(check, function);
    if (!covered && function.empty() && !continues &&
        section.setup.language().holds == languages::UnitSort::Function)
      return previous = Fate::Kept;
    if (!covered)
      piece.notes.push_back(
          makeWarning(lines[check.index].number,
                      "removed, and not plainly covered by the new checks: {}",
                      StringRef(lines[check.index].text).trim()));
    return previous = Fate::Replaced;
  }

  size_t endOfComments(size_t index) const {
    while (index < lines.size() && isComment(lines[index]))
      ++index;
    return index;
  }

  const Section &section;
  ArrayRef<Line> lines;
  engine::Workpiece &piece;
  /// By prefix and function: the text that the new checks will match.
  llvm::StringMap<llvm::StringMap<std::string>> generated;
  llvm::DenseMap<unsigned, std::string> functionAtLine;
  size_t blockEnd = 0;
  Fate previous = Fate::Replaced;
};

} // namespace

Error adoptChecks(const engine::Observed &observed, engine::Workpiece &piece) {
  // The layouts will speak again, about the lines that they end up with.
  Diagnostics ignored;
  Expected<engine::Drafter> drafter =
      engine::Drafter::create(observed, piece, ignored);
  if (!drafter)
    return drafter.takeError();
  Lines lines;
  ArrayRef<Line> rest = piece.lines;
  for (const Section &section : drafter->sections()) {
    lines.insert(lines.end(), rest.begin(), section.context.lines.begin());
    Adopter(section, piece).rewrite(lines);
    rest = {section.context.lines.end(), rest.end()};
  }
  llvm::append_range(lines, rest);
  piece.lines = std::move(lines);
  return Error::success();
}

} // namespace recheck::edits
