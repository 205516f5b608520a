#include "Addresses.h"

#include "recheck/formats/MachineSpecifics.h"
#include "recheck/support/Text.h"
#include "recheck/testfile/NamePool.h"

namespace recheck::formats::text {
namespace {

using Numbers = llvm::DenseSet<StringRef>;

constexpr StringLiteral digitsPattern = "[0-9a-f]+";

/// The numbers in the test file that look like addresses. They are constants:
/// an address that varies cannot be in the test, as input or as an old check.
Numbers numbersOfTest(const SourceWithChecks &context) {
  Numbers numbers;
  for (const Line &line : context.lines)
    numbers.insert_range(findPointers(line.text));
  return numbers;
}

/// Whether `output` is an AST dump, in which clang gives the address of each
/// node. Such addresses are known to vary, without a second run to compare
/// with, and even on a machine that does not randomise addresses.
bool isSyntaxTree(StringRef output) {
  return output.contains("Decl 0x") || output.contains(R"("id": "0x)");
}

StringRef lastWordOf(StringRef text) {
  size_t start = text.size();
  while (start > 0 && isWordChar(text[start - 1]))
    --start;
  StringRef word = text.drop_front(start);
  return !word.empty() && isAlpha(word.front()) ? word : "";
}

/// The word to name an address's capture after: `COUNT` for
/// `VarDecl 0x1 <col:1> col:5 count 'int'`, and else the word before the
/// address.
std::string subjectOf(StringRef address, StringRef line) {
  StringRef before(line.begin(), address.begin() - line.begin());
  StringRef after = line.drop_front(before.size() + address.size());
  StringRef name =
      after.contains(" '") ? lastWordOf(after.split(" '").first) : "";
  if (llvm::is_contained({"", "implicit", "referenced", "used"}, name))
    name = lastWordOf(before.rtrim(" \t\"':=(<"));
  return StringRef(llvm::convertToSnakeFromCamelCase(name)).upper();
}

} // namespace

AddressCaptures::AddressCaptures(ArrayRef<StringRef> lines,
                                 const GeneratedRunLine &run,
                                 const SourceWithChecks &context) {
  Numbers steady = context.once(numbersOfTest);
  // Outside an AST dump, a number that is still in `run.output` is constant.
  // One that differed between two runs of the test has been replaced by a
  // marker word there.
  if (!isSyntaxTree(run.actualOutput->text))
    steady.insert_range(findPointers(run.output->text));
  for (StringRef line : lines)
    for (StringRef number : findPointers(line))
      if (!steady.contains(number))
        varying.insert(number);
}

void AddressCaptures::find(StringRef line, Wildcards &wildcards) const {
  if (varying.empty())
    return;
  for (StringRef number : findPointers(line))
    if (varying.contains(number))
      wildcards.push_back({number, ("0x{{" + digitsPattern + "}}").str()});
}

void AddressCaptures::capture(
    ArrayRef<StringRef> lines,
    llvm::MutableArrayRef<Wildcards> wildcards) const {
  llvm::DenseMap<StringRef, unsigned> mentions;
  for (const Wildcards &ofLine : wildcards)
    for (const WildcardInLine &wildcard : ofLine)
      if (varying.contains(wildcard.text))
        ++mentions[wildcard.text];

  llvm::DenseMap<StringRef, std::string> variables;
  testfile::CaptureNamePool names({});
  auto patternFor = [&](StringRef address, StringRef line) {
    auto [variable, isNew] = variables.try_emplace(address);
    if (!isNew)
      return fmt::format("[[{}]]", variable->second);
    std::string subject = subjectOf(address, line);
    variable->second =
        names.takeNumbered(subject + (subject.empty() ? "ADDR" : "_ADDR"));
    return fmt::format("[[{}:0x{}]]", variable->second, digitsPattern);
  };
  for (auto [line, ofLine] : llvm::zip(lines, wildcards))
    for (WildcardInLine &wildcard : ofLine)
      if (mentions.lookup(wildcard.text) > 1)
        wildcard.pattern = patternFor(wildcard.text, line);
}

} // namespace recheck::formats::text
