#include "recheck/kinds/TestKind.h"

#include "llvm/Support/Path.h"

namespace recheck::kinds {

bool isInOtherLanguage(StringRef path, StringRef text) {
  // The first extensions are those of LLVM's own languages. Files with no
  // extension or one of the last four are not programs at all, whatever a RUN
  // line prints.
  return !llvm::is_contained({".ll", ".mir", ".mlir", ".s", ".S", ".asm", "",
                              ".td", ".test", ".txt", ".yaml"},
                             llvm::sys::path::extension(path)) &&
         !text.contains("\ndefine ") && !text.starts_with("define ");
}

const languages::TestLanguage &TestKind::languageOf(StringRef path) const {
  for (auto [extension, other] : otherLanguages)
    if (path.ends_with(extension))
      return *other;
  return language;
}

const TestKind *TestKindCatalog::findScript(StringRef script) const {
  // Ignore a final full stop after the script's name in the header, or the `$`
  // of a shell prompt that was pasted with it.
  script = script.rtrim("$.");
  script.consume_back(".py");
  for (const TestKind &testKind : profiles)
    if (!testKind.isOwn() && testKind.script.rsplit(".py").first == script)
      return &testKind;
  return nullptr;
}

const TestKind *TestKindCatalog::findKind(StringRef name) const {
  for (const TestKind &testKind : profiles)
    if (testKind.name == name)
      return &testKind;
  return nullptr;
}

bool TestKindCatalog::knows(const testfile::Header &header) const {
  return header.isOwn() || findScript(header.scriptName) != nullptr;
}

Expected<testfile::HeaderOptionUses>
TestKindCatalog::optionsIn(const testfile::Header &header) const {
  if (header.isOwn())
    return parseHeaderOptions(header, {});
  return parseHeaderOptions(header,
                            findScript(header.scriptName)->acceptedOptions());
}

Expected<testfile::CheckOptions>
TestKindCatalog::recordedOptions(StringRef test) const {
  testfile::CheckOptions options;
  std::optional<testfile::Header> header = testfile::findHeader(test);
  if (!header || !knows(*header))
    return options;
  Expected<testfile::HeaderOptionUses> uses = optionsIn(*header);
  if (Error error = uses ? applyOptions(*uses, options) : uses.takeError())
    return error;
  return options;
}

std::vector<StringRef> TestKindCatalog::tools() const {
  std::vector<StringRef> tools;
  for (const TestKind &testKind : profiles)
    if (!testKind.tool.empty() && !llvm::is_contained(tools, testKind.tool))
      tools.push_back(testKind.tool);
  return tools;
}

bool TestKindCatalog::isFrontend(const lit::Command &command) const {
  return llvm::any_of(profiles, [&](const TestKind &testKind) {
    return testKind.isFrontend && testKind.tool == command.role;
  });
}

bool TestKindCatalog::usuallyScopesVariables(StringRef path) const {
  return llvm::any_of(all(), [&](const TestKind &kind) {
    return kind.scopesVariables && path.ends_with(kind.ownExtension);
  });
}

bool TestKindCatalog::isFrontendSource(StringRef path) const {
  return llvm::any_of(profiles, [&](const TestKind &testKind) {
    return llvm::is_contained(testKind.sourceExtensions,
                              llvm::sys::path::extension(path));
  });
}

} // namespace recheck::kinds
