#include "recheck/formats/Banners.h"

#include "recheck/support/Regex.h"
#include "recheck/support/Text.h"

namespace recheck::formats {

std::vector<CompilerVersionText> findBanners(StringRef line) {
  static const UserRegex pattern = llvm::cantFail(UserRegex::compile(
      R"(\b((?:[A-Z][a-z]+ )?)((?:clang|flang|LLVM) version |LLD |)"
      R"(LLVM ?|BackendVersion: )((\d+\.\d[\w.+~-]*)(?: \([^()]*\))?))"));
  std::vector<CompilerVersionText> banners;
  for (size_t from = 0;;) {
    UserRegex::Match match = llvm::cantFail(pattern.find(line, from));
    if (match.empty())
      return banners;
    from = match[0].end() - line.begin();
    StringRef product = match[2];
    banners.push_back({std::nullopt, spanning(product, match[4]), match[3]});
    if (product.ends_with(" version ") || product == "LLD ")
      banners.back().vendor = match[1];
  }
}

} // namespace recheck::formats
