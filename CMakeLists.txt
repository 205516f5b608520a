cmake_minimum_required(VERSION 3.25)
# LLVM's package runs C feature tests, so C must be enabled.
project(recheck VERSION 0.3.0 LANGUAGES C CXX
        DESCRIPTION "Regenerates the FileCheck lines of lit tests")

option(RECHECK_BUILD_TESTS "Build the tests" OFF)
option(RECHECK_BUILD_FUZZERS "Build the libFuzzer targets (needs clang)" OFF)
option(RECHECK_UNITY_BUILD "Compile the sources of each folder as one unit" ON)
include(CMakeDependentOption)
cmake_dependent_option(RECHECK_POSIX_ONLY
  "Use nothing that only Linux has: no warm tools, no cache of results" OFF LINUX ON)
option(RECHECK_BUNDLE_LIBRARIES "Install the libraries that the program loads" OFF)
option(RECHECK_WERROR "Treat warnings as errors" OFF)
set(RECHECK_SANITIZE "" CACHE STRING "Sanitizers, as in address,undefined")

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
# Assertions stay on: a crash is better than a wrong test.
set(CMAKE_CXX_FLAGS_RELEASE "-O2")
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

find_package(LLVM 22.1 REQUIRED CONFIG HINTS /usr/lib/llvm-22)
find_package(Threads REQUIRED)
find_package(CLI11 REQUIRED)
find_package(fmt 9 REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(RE2 REQUIRED IMPORTED_TARGET re2)
pkg_check_modules(PCRE2 REQUIRED IMPORTED_TARGET libpcre2-8)
# Debian's re2.pc asks for C++11.
get_target_property(re2_options PkgConfig::RE2 INTERFACE_COMPILE_OPTIONS)
if(re2_options)
  list(FILTER re2_options EXCLUDE REGEX "^-std=")
  set_target_properties(PkgConfig::RE2 PROPERTIES
                        INTERFACE_COMPILE_OPTIONS "${re2_options}")
endif()

# Loading shared libraries would cost more than our own work on a small test.
# Newer versions of RE2 need a score of Abseil libraries, and stay shared.
find_library(RE2_ARCHIVE libre2.a HINTS ${RE2_LIBDIR} NO_DEFAULT_PATH)
find_library(PCRE2_ARCHIVE libpcre2-8.a HINTS ${PCRE2_LIBDIR} NO_DEFAULT_PATH)
if(LINUX AND RE2_ARCHIVE AND PCRE2_ARCHIVE AND RE2_LIBRARIES STREQUAL "re2"
   AND NOT RECHECK_SANITIZE)
  set_target_properties(PkgConfig::RE2 PROPERTIES
                        INTERFACE_LINK_LIBRARIES ${RE2_ARCHIVE})
  set_target_properties(PkgConfig::PCRE2 PROPERTIES
                        INTERFACE_LINK_LIBRARIES ${PCRE2_ARCHIVE})
  add_link_options(-static-libstdc++ -static-libgcc)
endif()

# Designated initializers leave out the fields that keep their defaults.
add_compile_options(-Wall -Wextra -Wno-missing-field-initializers
                    $<$<BOOL:${RECHECK_WERROR}>:-Werror>)
# clang blames us for a deprecated call inside libstdc++ 12's stable_sort.
add_compile_options($<$<CXX_COMPILER_ID:Clang>:-Wno-deprecated-declarations>)
# ccache can reuse a precompiled header only if it holds no timestamps.
add_compile_options("$<$<CXX_COMPILER_ID:Clang>:SHELL:-Xclang -fno-pch-timestamp>")
# g++ 12 sees an impossible overlap inside std::string::insert. g++ 13 takes an
# element of a temporary ArrayRef for a temporary.
add_compile_options("$<$<CXX_COMPILER_ID:GNU>:-Wno-restrict;-Wno-dangling-reference;-Wno-subobject-linkage>")
if(RECHECK_SANITIZE)
  add_compile_options(-fsanitize=${RECHECK_SANITIZE} -fno-sanitize-recover=all)
  add_link_options(-fsanitize=${RECHECK_SANITIZE})
endif()
if(RECHECK_BUILD_FUZZERS)
  add_compile_options(-fsanitize=fuzzer-no-link)
endif()

file(GLOB_RECURSE sources CONFIGURE_DEPENDS src/*.cpp)
list(FILTER sources EXCLUDE REGEX "/(cli/main|preload/Server)\\.cpp$")
if(RECHECK_POSIX_ONLY)
  list(FILTER sources EXCLUDE REGEX "/platform/linux/")
else()
  list(FILTER sources EXCLUDE REGEX "/platform/posix/")
endif()
add_library(recheck_core STATIC ${sources})
target_include_directories(recheck_core PUBLIC include)
target_precompile_headers(recheck_core PRIVATE src/support/Precompiled.h)
# The sources of a folder instantiate much the same templates. Together they
# compile in half the time, but their private names must then differ.
set_target_properties(recheck_core PROPERTIES
  UNITY_BUILD ${RECHECK_UNITY_BUILD} UNITY_BUILD_MODE GROUP)
foreach(source IN LISTS sources)
  string(REGEX REPLACE ".*/src/(.*)/[^/]*$" "\\1" folder ${source})
  string(REPLACE / _ folder ${folder})
  set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${folder})
endforeach()
# The fuzzers link their own version of this file's function.
set_source_files_properties(src/support/Isolation.cpp PROPERTIES
  SKIP_UNITY_BUILD_INCLUSION ON)
target_include_directories(recheck_core SYSTEM PUBLIC ${LLVM_INCLUDE_DIRS})
# src/support/Format.cpp compiles fmt's functions in.
target_include_directories(recheck_core SYSTEM PUBLIC
  $<TARGET_PROPERTY:fmt::fmt,INTERFACE_INCLUDE_DIRECTORIES>)
# The static components start about 15 ms sooner than libLLVM.so.
target_link_libraries(recheck_core
  PUBLIC LLVMDemangle LLVMFileCheck LLVMTargetParser LLVMSupport Threads::Threads
  PRIVATE PkgConfig::RE2 PkgConfig::PCRE2 CLI11::CLI11)
set_source_files_properties(src/cli/UpdateCommand.cpp PROPERTIES
  COMPILE_DEFINITIONS RECHECK_VERSION="${PROJECT_VERSION}")

# The report's page and the script that asks lit are compiled in, so that the
# binary needs no other file.
function(embed source name)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${source})
  file(READ ${source} text)
  file(CONFIGURE OUTPUT embedded/${name}.inc
       CONTENT "R\"embedded(@text@)embedded\"\n" @ONLY)
endfunction()
file(GLOB page_parts CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}/templates
     templates/report/*)
foreach(part IN LISTS page_parts)
  embed(templates/${part} ${part})
endforeach()
foreach(module __init__ answer inputs loader main recording server substitutions)
  embed(scripts/install/recheck_suite/${module}.py recheck_suite/${module}.py)
endforeach()
set_source_files_properties(src/report/Collector.cpp src/exec/LitServer.cpp PROPERTIES
  INCLUDE_DIRECTORIES ${PROJECT_BINARY_DIR}/embedded)

if(NOT RECHECK_POSIX_ONLY)
  # What is loaded into a compiler to keep it warm. It is compiled in, too.
  add_library(recheck_preload MODULE src/support/platform/linux/preload/Server.cpp)
  set_target_properties(recheck_preload PROPERTIES
    COMPILE_OPTIONS "-Wall;-Wextra;-Wno-missing-field-initializers;-fno-exceptions;-fno-threadsafe-statics"
    LINK_OPTIONS "LINKER:--as-needed;-s")
  target_link_libraries(recheck_core PRIVATE ${CMAKE_DL_LIBS})
  target_link_libraries(recheck_preload PRIVATE ${CMAKE_DL_LIBS})
  add_dependencies(recheck_core recheck_preload)
  set(preload ${PROJECT_BINARY_DIR}/librecheck_preload.so)
  set_source_files_properties(src/support/platform/linux/WarmProgram.cpp PROPERTIES
    COMPILE_DEFINITIONS RECHECK_PRELOAD="${preload}" OBJECT_DEPENDS ${preload})
endif()

add_executable(recheck src/cli/main.cpp)
target_link_libraries(recheck PRIVATE recheck_core)
if(LINUX)
  # LLVM Support names libraries, such as z3, that we never call.
  target_link_options(recheck PRIVATE LINKER:--as-needed LINKER:--gc-sections)
endif()

include(scripts/install/Install.cmake)

# The program looks for its templates relative to itself.
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/share/recheck)
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/templates
     ${PROJECT_BINARY_DIR}/share/recheck/templates SYMBOLIC)

if(RECHECK_BUILD_TESTS)
  enable_testing()
  add_subdirectory(test)
endif()
if(RECHECK_BUILD_TESTS OR RECHECK_BUILD_FUZZERS)
  add_subdirectory(test/fuzz)
endif()
