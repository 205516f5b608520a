// fmt, taught to print LLVM's strings.
#pragma once

#include "recheck/support/LLVM.h"

#include <fmt/format.h>

template <>
struct fmt::formatter<llvm::StringRef> : fmt::formatter<fmt::string_view> {
  format_context::iterator format(llvm::StringRef text,
                                  format_context &context) const;
};

template <>
struct fmt::formatter<llvm::StringLiteral> : fmt::formatter<llvm::StringRef> {};
