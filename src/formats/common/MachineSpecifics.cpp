#include "recheck/formats/MachineSpecifics.h"

#include "recheck/formats/Banners.h"
#include "recheck/support/Regex.h"
#include "recheck/support/Text.h"

#include <array>
#include <ctime>

namespace recheck::formats {
namespace {

bool isPathChar(char c) {
  return isWordChar(c) || StringRef("/.-+~@").contains(c);
}

/// Adds the folder of each absolute path in `line`, such as those of the tools,
/// of their headers and of the build.
void addFolders(StringRef line, function_ref<bool(StringRef)> isInput,
                std::vector<StringRef> &found) {
  while (line.contains('/')) {
    consumeWhile(line, std::not_fn(isPathChar));
    StringRef path = consumeWhile(line, isPathChar);
    for (StringRef option : {"-B", "-F", "-I", "-L", "@"})
      path.consume_front(option);
    auto [folder, name] = path.rsplit('/');
    if (path.starts_with("/") && !path.starts_with("//") && !folder.empty() &&
        folder != "/dev" && !isInput(folder))
      // Take the last component too if it is a number, as in `lib/clang/22`:
      // clang's resource folder is named after the release.
      found.push_back(consistsOf(name, isDigit) ? path
                                                : path.drop_back(name.size()));
  }
}

/// The ways in which tools print the date or the time of `moment`.
std::vector<std::string> spellingsOf(const std::tm &moment) {
  std::vector<std::string> spellings;
  for (const char *format :
       {"%Y-%m-%d", "%Y/%m/%d", "%Y.%m.%d", "%Y%m%d", "%m/%d/%Y", "%m/%d/%y",
        "%d/%m/%Y", "%d.%m.%Y", "%b %e", "%b %d", "%B %-d", "%-d %b", "%d-%b",
        "%H:%M"}) {
    std::array<char, 32> text{};
    std::strftime(text.data(), text.size(), format, &moment);
    spellings.emplace_back(text.data());
  }
  return spellings;
}

/// The first Unix timestamp in `line` that is within a day of now. It may have
/// a fraction, or be in a smaller unit than seconds.
StringRef findPresentSeconds(StringRef line) {
  constexpr size_t digits = 10;
  constexpr std::time_t day = std::time_t{24} * 60 * 60;
  while (!(line = line.drop_until(isDigit)).empty()) {
    StringRef number =
        consumeWhile(line, [](char c) { return isDigit(c) || c == '.'; });
    if (std::time_t then = 0;
        llvm::is_contained({digits, digits + 3, digits + 6, digits + 9},
                           number.split('.').first.size()) &&
        !number.take_front(digits).getAsInteger(10, then) &&
        std::abs(std::time(nullptr) - then) < day)
      return number.rtrim('.');
  }
  return "";
}

} // namespace

StringRef findPresentTime(StringRef line) {
  if (StringRef seconds = findPresentSeconds(line); !seconds.empty())
    return seconds;
  // A date in digits or with the month's name, and a time with it or alone.
  static const UserRegex shape = llvm::cantFail(UserRegex::compile(
      R"(\b(?:\d{4}[-/.]\d\d[-/.]\d\d|20\d{6}|\d\d[/.]\d\d[/.]\d\d+|)"
      R"((?:[A-Z][a-z]+,? +){1,2}\d+,?(?: \d\d:\d\d[:\d]*(?: [A-Z]+)?)? \d{4}|)"
      R"((?:[A-Z][a-z]+,? )?\d+[- ][A-Z][a-z]+[- ]\d{4}|\d\d:\d\d(?::\d\d(?:\.\d+)?)?))"
      R"((?:[ T,]+\d\d:\d\d.*|\b))"));
  for (size_t from = 0;;) {
    UserRegex::Match match = llvm::cantFail(shape.find(line, from));
    if (match.empty())
      return "";
    from = match[0].end() - line.begin();
    // The `12:30` of `a.c:12:30: error` is no time.
    if (line.take_front(from - match[0].size()).ends_with(":") ||
        (match[0].size() == 5 && line.substr(from).starts_with(":")))
      continue;
    // Compare with the present minute and the one before, since the minute may
    // have changed after the tool ran.
    for (std::time_t now = std::time(nullptr);
         std::time_t moment : {now, now - 60})
      for (auto *convert : {localtime_r, gmtime_r}) {
        std::tm parts{};
        if (llvm::any_of(
                spellingsOf(*convert(&moment, &parts)),
                [&](StringRef text) { return match[0].contains(text); }))
          return match[0];
      }
  }
}

std::vector<StringRef>
findMachineSpecifics(StringRef line, function_ref<bool(StringRef)> isInput) {
  std::vector<StringRef> found;
  addFolders(line, isInput, found);
  for (const CompilerVersionText &banner : findBanners(line)) {
    if (isInput(banner.release))
      continue;
    if (banner.vendor)
      found.push_back(*banner.vendor);
    found.push_back(banner.version);
  }
  for (StringRef rest = line, time; !(time = findPresentTime(rest)).empty();
       rest = rest.drop_front(time.end() - rest.begin()))
    if (!isInput(time))
      found.push_back(time);
  return found;
}

std::vector<StringRef> findPointers(StringRef text) {
  // The fewest hex digits of a pointer, since no heap starts at a lower
  // address.
  constexpr size_t leastDigits = 6;
  // Accept only what `%p` prints: lower-case digits without leading zeros. File
  // offsets mostly have capitals, or zeros in front.
  auto isLowerHex = [](char c) { return llvm::isHexDigit(c) && !isUpper(c); };
  std::vector<StringRef> pointers;
  for (size_t at = text.find("0x"); at != StringRef::npos;
       at = text.find("0x", at + 2)) {
    StringRef word = text.drop_front(at).take_while(llvm::isAlnum);
    StringRef digits = word.drop_front(2);
    if ((at == 0 || !llvm::isAlnum(text[at - 1])) &&
        digits.size() >= leastDigits && digits.front() != '0' &&
        consistsOf(digits, isLowerHex))
      pointers.push_back(word);
  }
  return pointers;
}

std::string withoutMachineSpecifics(StringRef line) {
  std::vector<StringRef> parts =
      findMachineSpecifics(line, [](StringRef) { return false; });
  llvm::copy_if(findPointers(line), std::back_inserter(parts), isSurelyAddress);
  std::ranges::sort(parts, {}, &StringRef::begin);
  std::string text;
  const char *done = line.begin();
  for (StringRef part : parts) {
    if (part.begin() >= done)
      text.append(done, part.begin()).push_back('*');
    done = std::max(done, part.end());
  }
  return text.append(done, line.end());
}

bool isSurelyAddress(StringRef word) {
  // Ask for 9 to 12 hex digits, since a user-space address has up to 47 bits. A
  // 64-bit constant has more digits, and a 32-bit one fewer.
  size_t digits = word.size() - 2;
  return llvm::is_contained(findPointers(word), word) && digits > 8 &&
         digits <= 12 && !containsAny(word, {"00000", "fffff"});
}

} // namespace recheck::formats
