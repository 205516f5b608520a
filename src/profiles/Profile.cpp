#include "recheck/profiles/Profile.h"

#include "llvm/Support/Path.h"

namespace recheck::profiles {

const languages::Language &Profile::languageOf(StringRef path) const {
  for (auto [extension, other] : otherLanguages)
    if (path.ends_with(extension))
      return *other;
  return language;
}

const Profile *Catalog::findScript(StringRef script) const {
  // A header may end in a full stop, or in the `$` of a pasted prompt.
  script = script.rtrim("$.");
  script.consume_back(".py");
  for (const Profile &profile : profiles)
    if (!profile.isOwn() && profile.script.rsplit(".py").first == script)
      return &profile;
  return nullptr;
}

const Profile *Catalog::findKind(StringRef name) const {
  for (const Profile &profile : profiles)
    if (profile.name == name)
      return &profile;
  return nullptr;
}

bool Catalog::knows(const testfile::Header &header) const {
  return header.isOwn() || findScript(header.scriptName) != nullptr;
}

Expected<testfile::OptionUses>
Catalog::optionsIn(const testfile::Header &header) const {
  if (header.isOwn())
    return parseHeaderOptions(header, {});
  return parseHeaderOptions(header,
                            findScript(header.scriptName)->acceptedOptions());
}

Expected<testfile::CheckOptions>
Catalog::recordedOptions(StringRef test) const {
  testfile::CheckOptions options;
  std::optional<testfile::Header> header = testfile::findHeader(test);
  if (!header || !knows(*header))
    return options;
  Expected<testfile::OptionUses> uses = optionsIn(*header);
  if (Error error = uses ? applyOptions(*uses, options) : uses.takeError())
    return error;
  return options;
}

std::vector<StringRef> Catalog::tools() const {
  std::vector<StringRef> tools;
  for (const Profile &profile : profiles)
    if (!profile.tool.empty() && !llvm::is_contained(tools, profile.tool))
      tools.push_back(profile.tool);
  return tools;
}

bool Catalog::isFrontend(const lit::Command &command) const {
  return llvm::any_of(profiles, [&](const Profile &profile) {
    return profile.isFrontend && profile.tool == command.role;
  });
}

bool Catalog::isFrontendSource(StringRef path) const {
  return llvm::any_of(profiles, [&](const Profile &profile) {
    return llvm::is_contained(profile.sourceExtensions,
                              llvm::sys::path::extension(path));
  });
}

} // namespace recheck::profiles
