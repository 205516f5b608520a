find_package(doctest REQUIRED)
find_program(LIT lit HINTS ${LLVM_TOOLS_BINARY_DIR} REQUIRED)

file(GLOB_RECURSE unit_sources CONFIGURE_DEPENDS unit/*.cpp)
add_executable(unit_tests ${unit_sources})
target_link_libraries(unit_tests PRIVATE recheck_core doctest::doctest)
# For the headers that do not cross areas.
target_include_directories(unit_tests PRIVATE ${PROJECT_SOURCE_DIR}/src)
# The tests compile in a third of the time this way.
target_compile_options(unit_tests PRIVATE -O0)
add_test(NAME unit COMMAND unit_tests)

add_test(NAME lit COMMAND ${LIT} --succinct --verbose --no-progress-bar
  --param recheck=$<TARGET_FILE:recheck>
  --param llvm_bin=${LLVM_TOOLS_BINARY_DIR}
  --param sanitizers=${RECHECK_SANITIZE}
  --param output=${CMAKE_CURRENT_BINARY_DIR}/lit
  ${CMAKE_CURRENT_SOURCE_DIR}/lit)

find_package(Python3 3.11 REQUIRED COMPONENTS Interpreter)
find_program(CHROMIUM NAMES chromium chromium-browser google-chrome REQUIRED)
add_test(NAME browser COMMAND Python3::Interpreter -B
  ${CMAKE_CURRENT_SOURCE_DIR}/browser/test_page.py
  $<TARGET_FILE:recheck> ${LLVM_TOOLS_BINARY_DIR} ${CHROMIUM})

add_test(NAME promises COMMAND Python3::Interpreter -B
  ${CMAKE_CURRENT_SOURCE_DIR}/property/promises.py
  $<TARGET_FILE:recheck> ${LLVM_TOOLS_BINARY_DIR})

add_test(NAME properties COMMAND Python3::Interpreter -B
  ${CMAKE_CURRENT_SOURCE_DIR}/property/properties.py
  $<TARGET_FILE:recheck> ${LLVM_TOOLS_BINARY_DIR})

add_test(NAME classes COMMAND Python3::Interpreter -B
  ${CMAKE_CURRENT_SOURCE_DIR}/property/classes.py
  $<TARGET_FILE:recheck> ${LLVM_TOOLS_BINARY_DIR})

add_test(NAME review COMMAND Python3::Interpreter -B
  ${CMAKE_CURRENT_SOURCE_DIR}/terminal/test_review.py
  $<TARGET_FILE:recheck> ${LLVM_TOOLS_BINARY_DIR})

add_test(NAME mending COMMAND Python3::Interpreter -B
  ${CMAKE_CURRENT_SOURCE_DIR}/property/mending.py
  $<TARGET_FILE:recheck> ${LLVM_TOOLS_BINARY_DIR})
