#include "recheck/exec/Features.h"

#include "recheck/support/Format.h"
#include "recheck/support/Regex.h"
#include "recheck/support/Text.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/TargetParser/Host.h"
#include "llvm/TargetParser/Triple.h"

namespace recheck::exec {
namespace {

/// The first condition of a `keyword` line that `matches`, as a reason.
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

/// An architecture of the backend that lit calls `name`.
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

lit::Truth Features::has(StringRef feature) const {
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
    // A configured triple is the only one.
    if (feature.starts_with("target=") &&
        llvm::any_of(configured, [](StringRef name) {
          return name.starts_with("target=");
        }))
      return false;
    std::optional<std::string> triple = toolchain.defaultTriple(compiler);
    return triple ? lit::Truth(isAmong(featuresOfTriple(*triple)))
                  : std::nullopt;
  }
  llvm::Triple host(llvm::sys::getProcessTriple());
  if (startsWithAny(feature, {"system-", "host=", "host-byteorder-"}))
    return isAmong({"system-" + llvm::Triple::getOSTypeName(host.getOS()).str(),
                    "host=" + host.str(),
                    fmt::format("host-byteorder-{}-endian",
                                host.isLittleEndian() ? "little" : "big")});
  return std::nullopt;
}

bool Features::holds(StringRef condition) const {
  return lit::evaluateCondition(condition,
                                [&](StringRef feature) -> lit::Truth {
                                  return has(feature).value_or(false);
                                }) == true;
}

lit::SubstitutionList Features::tripleSubstitutions() const {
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

std::string Features::reasonToSkip(ArrayRef<lit::Directive> directives) const {
  auto is = [&](bool wanted) {
    return [this, wanted](StringRef condition) {
      return lit::evaluateCondition(condition, [&](StringRef feature) {
               return has(feature);
             }) == wanted;
    };
  };
  using enum lit::Directive::Keyword;
  std::string reason = findCondition(directives, XFail, "XFAIL", is(true));
  if (reason.empty())
    reason = findCondition(directives, Unsupported, "UNSUPPORTED", is(true));
  if (reason.empty())
    reason = findCondition(directives, Requires, "REQUIRES", is(false));
  return reason;
}

std::string
Features::reasonForFailure(ArrayRef<lit::Directive> directives) const {
  return findCondition(
      directives, lit::Directive::Keyword::Requires, "REQUIRES",
      [&](StringRef condition) {
        return lit::evaluateCondition(
                   condition, [&](StringRef feature) -> lit::Truth {
                     lit::Truth known = has(feature);
                     // With no compiler to ask, that is the failure to report.
                     return known.value_or(
                         feature == "asserts" || dependsOnTriple(feature) ||
                         feature.ends_with("-registered-target"));
                   }) == false;
      });
}

} // namespace recheck::exec
