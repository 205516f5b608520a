// fmt's functions, compiled in. Debian has only a shared library, and loading
// it and libstdc++ would cost more than our own work on a small test.

#include "recheck/support/Format.h"

#include <fmt/format-inl.h>

fmt::format_context::iterator
fmt::formatter<llvm::StringRef>::format(llvm::StringRef text,
                                        format_context &context) const {
  return formatter<string_view>::format({text.data(), text.size()}, context);
}

// Instantiate the templates that fmt's header expects to find in its compiled
// library, which recheck does not link.
namespace fmt::detail {
template thousands_sep_result<char> thousands_sep_impl(locale_ref);
template char decimal_point_impl(locale_ref);
template dragonbox::decimal_fp<float> dragonbox::to_decimal(float) noexcept;
template dragonbox::decimal_fp<double> dragonbox::to_decimal(double) noexcept;
#if FMT_VERSION < 110100 // Later, this is no template.
template void vformat_to(buffer<char> &, string_view, format_args, locale_ref);
#endif
} // namespace fmt::detail
