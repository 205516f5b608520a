// Finds the function to vary in a test.
#pragma once

#include "Variants.h"

namespace recheck::generate::vary {

/// A function that the test has.
struct TestFunction {
  languages::SourceItem item;
  /// The parsed function; unset if its body shares a line with its `{` or `}`.
  std::optional<IrFunction> function;
};

/// What `recheck vary` needs to know about the test that it adds variants to.
struct TestToVary {
  ExampleFunction example;
  Lines lines;
  std::vector<TestFunction> functions;
  /// The index of the example in `functions`.
  size_t exampleIndex = 0;
  /// Whether the example's checks may be regenerated: they are generated
  /// already, or there are none.
  bool regeneratesExample = false;
};

Expected<TestToVary> readExample(const engine::TestVersion &test,
                                 StringRef name,
                                 const engine::TestEnvironment &env);

} // namespace recheck::generate::vary
