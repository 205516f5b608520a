find_package(doctest REQUIRED)
find_program(LIT lit HINTS ${LLVM_TOOLS_BINARY_DIR} REQUIRED)

file(GLOB_RECURSE unit_sources CONFIGURE_DEPENDS unit/*.cpp)
add_executable(unit_tests ${unit_sources})
target_link_libraries(unit_tests PRIVATE recheck_core doctest::doctest)
# For the headers that do not cross areas.
target_include_directories(unit_tests PRIVATE ${PROJECT_SOURCE_DIR}/src)
# The tests compile in a third of the time this way.
target_compile_options(unit_tests PRIVATE -O0)
target_precompile_headers(unit_tests PRIVATE
  ${PROJECT_SOURCE_DIR}/src/support/Precompiled.h)
add_test(NAME unit COMMAND unit_tests)

add_test(NAME lit COMMAND ${LIT} --succinct --verbose --no-progress-bar
  --param recheck=$<TARGET_FILE:recheck>
  --param llvm_bin=${LLVM_TOOLS_BINARY_DIR}
  --param sanitizers=${RECHECK_SANITIZE}
  --param posix_only=$<BOOL:${RECHECK_POSIX_ONLY}>
  --param output=${CMAKE_CURRENT_BINARY_DIR}/lit
  ${CMAKE_CURRENT_SOURCE_DIR}/lit)

find_package(Python3 3.11 REQUIRED COMPONENTS Interpreter)
find_program(CHROMIUM NAMES chromium chromium-browser google-chrome)

function(add_python_test name script)
  add_test(NAME ${name} COMMAND Python3::Interpreter -B
    ${CMAKE_CURRENT_SOURCE_DIR}/${script}
    $<TARGET_FILE:recheck> ${LLVM_TOOLS_BINARY_DIR} ${ARGN})
endfunction()

if(CHROMIUM)
  add_python_test(browser browser/test_page.py ${CHROMIUM})
else()
  message(WARNING "Chromium was not found, so the report's page is not tested")
endif()
add_python_test(promises property/promises.py)
add_python_test(properties property/properties.py)
add_python_test(classes property/classes.py)
add_python_test(conventions property/conventions.py)
add_python_test(mending property/mending.py)
add_python_test(shells property/shells.py)
add_python_test(review terminal/test_review.py)
add_python_test(tutorial tutorial/follow.py)
