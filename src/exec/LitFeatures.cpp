#include "recheck/exec/LitFeatures.h"

#include "recheck/support/Format.h"
#include "recheck/support/Regex.h"
#include "recheck/support/Text.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/TargetParser/Host.h"
#include "llvm/TargetParser/Triple.h"

namespace recheck::exec {
namespace {

/// Finds the first condition in a `keyword` line for which `matches` holds, and
/// gives it as a reason to skip the test, such as `REQUIRES: asserts`. Empty if
/// there is none.
std::string findCondition(ArrayRef<lit::Directive> directives,
                          lit::Directive::Keyword keyword, StringRef spelling,
                          function_ref<bool(StringRef)> matches) {
  for (const lit::Directive &directive : directives)
    if (directive.keyword == keyword)
      for (StringRef condition : llvm::split(directive.text, ','))
        if (!condition.trim().empty() && matches(condition))
          return fmt::format("{}: {}", spelling, condition.trim());
  return "";
}

/// Whether `feature`, in which `{{...}}` is a pattern, stands for `name`.
bool standsFor(StringRef feature, StringRef name) {
  if (!feature.contains("{{"))
    return feature == name;
  std::string pattern;
  while (!feature.empty()) {
    auto [text, rest] = feature.split("{{");
    auto [regex, after] = rest.split("}}");
    pattern += fmt::format("{}(?:{})", escapeRegex(text), regex);
    feature = after;
  }
  auto regex =
      llvm::expectedToOptional(UserRegex::compile("^" + pattern + "$"));
  return regex && llvm::expectedToOptional(regex->foundIn(name)) == true;
}

/// Maps the `name` in lit's feature `<name>-registered-target` to an
/// architecture of that backend: `riscv` gives `riscv32`.
StringRef architectureOf(StringRef name) {
  return llvm::StringSwitch<StringRef>(name)
      .Case("amdgpu", "amdgcn")
      .Case("directx", "dxil")
      .Case("loongarch", "loongarch64")
      .Case("powerpc", "ppc32")
      .Case("riscv", "riscv32")
      .Case("webassembly", "wasm32")
      .Default(name);
}

bool dependsOnTriple(StringRef feature) {
  return startsWithAny(feature, {"target=", "target-", "target{{"}) ||
         llvm::is_contained({"default_triple", "native", "object-emission",
                             "x86_64-linux", "x86_64-apple"},
                            feature);
}

std::vector<std::string> featuresOfHost() {
  llvm::Triple host(llvm::sys::getProcessTriple());
  return {"system-" + llvm::Triple::getOSTypeName(host.getOS()).str(),
          "host=" + host.str(),
          fmt::format("host-byteorder-{}-endian",
                      host.isLittleEndian() ? "little" : "big")};
}

/// The features that LLVM's suites derive from the default triple.
std::vector<std::string> featuresOfTriple(const std::string &name) {
  std::vector<std::string> features{"target=" + name};
  if (name.empty())
    return features;
  llvm::Triple triple(name);
  llvm::Triple::ArchType arch = triple.getArch();
  auto addIf = [&](bool holds, StringRef feature) {
    if (holds)
      features.push_back(feature.str());
  };
  features.emplace_back("default_triple");
  features.push_back(fmt::format("target-byteorder-{}-endian",
                                 triple.isLittleEndian() ? "little" : "big"));
  llvm::Triple host(llvm::sys::getProcessTriple());
  addIf(arch == host.getArch() && triple.getOS() == host.getOS(), "native");
  addIf(!triple.isNVPTX() && arch != llvm::Triple::xcore, "object-emission");
  addIf(arch == llvm::Triple::x86_64 && triple.isOSLinux(), "x86_64-linux");
  addIf(arch == llvm::Triple::x86_64 && triple.isOSDarwin(), "x86_64-apple");
  addIf(arch == llvm::Triple::x86, "target-x86");
  addIf(arch == llvm::Triple::x86_64, "target-x86_64");
  addIf(triple.isAArch64(), "target-aarch64");
  addIf(triple.isARM(), "target-arm");
  addIf(triple.isLoongArch64(), "target-loongarch64");
  return features;
}

} // namespace

lit::ConditionValue LitFeatures::has(StringRef feature) const {
  auto isAmong = [&](ArrayRef<std::string> names) {
    return llvm::any_of(
        names, [&](StringRef name) { return standsFor(feature, name); });
  };
  if (isAmong(configured))
    return true;
  if (isComplete)
    return false;
  if (feature == "shell")
    return true;
  if (feature == "asserts")
    return toolchain.hasAssertions(compiler);
  if (StringRef name = feature; name.consume_back("-registered-target"))
    return toolchain.hasTarget(compiler, architectureOf(name));
  if (dependsOnTriple(feature)) {
    // If the configuration has a `target=` feature, no other `target=` feature
    // holds, whatever the compiler's default triple is.
    if (feature.starts_with("target=") &&
        llvm::any_of(configured, [](StringRef name) {
          return name.starts_with("target=");
        }))
      return false;
    std::optional<std::string> triple = toolchain.defaultTriple(compiler);
    return triple ? lit::ConditionValue(isAmong(featuresOfTriple(*triple)))
                  : std::nullopt;
  }
  if (startsWithAny(feature, {"system-", "host=", "host-byteorder-"}))
    return isAmong(featuresOfHost());
  return std::nullopt;
}

bool LitFeatures::holds(StringRef condition) const {
  return lit::evaluateCondition(condition,
                                [&](StringRef feature) -> lit::ConditionValue {
                                  return has(feature).value_or(false);
                                }) == true;
}

lit::SubstitutionList LitFeatures::tripleSubstitutions() const {
  auto named = llvm::find_if(
      configured, [](StringRef name) { return name.starts_with("target="); });
  std::string name = named != configured.end()
                         ? StringRef(*named).split('=').second.str()
                         : toolchain.defaultTriple(compiler).value_or("");
  if (name.empty())
    return {};
  llvm::Triple triple(name);
  std::string windows = fmt::format("{}-{}-windows", triple.getArchName(),
                                    triple.getVendorName());
  bool isMicrosoft = triple.isX86() || triple.isKnownWindowsMSVCEnvironment();
  return {
      {"%itanium_abi_triple", triple.isOSWindows() ? windows + "-gnu" : name},
      {"%ms_abi_triple",
       isMicrosoft ? windows + "-msvc" : "i686-pc-windows-msvc"},
      {"%target_triple", name}};
}

std::string
LitFeatures::reasonToSkip(ArrayRef<lit::Directive> directives) const {
  using enum lit::Directive::Keyword;
  auto isMet = [this](StringRef condition) { return holds(condition); };
  std::string reason = findCondition(directives, XFail, "XFAIL", isMet);
  if (reason.empty())
    reason = findCondition(directives, Unsupported, "UNSUPPORTED", isMet);
  if (!reason.empty())
    return reason;
  bool isGuess = false;
  reason = findCondition(directives, Requires, "REQUIRES", [&](StringRef text) {
    isGuess = false;
    return lit::evaluateCondition(
               text, [&](StringRef feature) -> lit::ConditionValue {
                 if (lit::ConditionValue known = has(feature))
                   return known;
                 // These features are unknown only if the compiler could not be
                 // asked. Do not skip the test for that, so that the missing
                 // compiler is reported.
                 if (feature == "asserts" || dependsOnTriple(feature) ||
                     feature.ends_with("-registered-target"))
                   return std::nullopt;
                 isGuess = true;
                 return false;
               }) == false;
  });
  if (!reason.empty() && isGuess)
    reason += ", which no lit configuration or .recheck.yaml provides";
  return reason;
}

std::vector<std::string>
LitFeatures::listFor(ArrayRef<lit::Directive> directives) const {
  std::vector<std::string> features = configured;
  if (isComplete)
    return features;
  auto addIfHeld = [&](StringRef feature) -> lit::ConditionValue {
    // lit needs real feature names. So for a regex such as
    // `target={{.*}}-linux`, add the features of the default triple and of the
    // host.
    std::vector<std::string> names{feature.str()};
    if (feature.contains("{{")) {
      names = featuresOfTriple(toolchain.defaultTriple(compiler).value_or(""));
      llvm::append_range(names, featuresOfHost());
    }
    llvm::copy_if(names, std::back_inserter(features),
                  [&](StringRef name) { return has(name) == true; });
    return std::nullopt;
  };
  for (const lit::Directive &directive : directives) {
    StringRef text = directive.text;
    if (directive.keyword == lit::Directive::Keyword::Run ||
        text.contains("%{"))
      while (!(text = text.split("%if ").second).empty())
        lit::evaluateCondition(text.split("%{").first, addIfHeld);
    else
      for (StringRef condition : llvm::split(text, ','))
        lit::evaluateCondition(condition, addIfHeld);
  }
  return features;
}

} // namespace recheck::exec
