cmake_minimum_required(VERSION 3.22)
project(kumosim VERSION 0.1.0 LANGUAGES CXX
        DESCRIPTION "Discrete-event simulator of CPU, GPU and FPGA sites from edge to cloud")

option(KUMOSIM_TESTS "Build the tests" ON)
option(KUMOSIM_UNITY "Compile neighbouring files together, which is several times faster" ON)
option(KUMOSIM_WERROR "Treat warnings in the simulator as errors" OFF)
option(KUMOSIM_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)
option(KUMOSIM_FUZZ "Build the libFuzzer targets (needs Clang)" OFF)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
if(KUMOSIM_SANITIZE OR KUMOSIM_FUZZ)
  add_compile_options(-fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all -D_GLIBCXX_ASSERTIONS)
  add_link_options(-fsanitize=address,undefined)
endif()
if(KUMOSIM_FUZZ)
  add_compile_options(-fsanitize=fuzzer-no-link)
endif()

include(GNUInstallDirs)
include(cmake/dependencies.cmake)
include(cmake/unity.cmake)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS simulator/*.cpp)
list(FILTER sources EXCLUDE REGEX "/cli/main.cpp$")
# No run spends its time in these, so they are optimised less and compile sooner.
set(cold_folders "/simulator/(cli|study|audit|input/keys|results/pictures)/")
set(cold_sources ${sources})
list(FILTER cold_sources INCLUDE REGEX ${cold_folders})
list(FILTER sources EXCLUDE REGEX ${cold_folders})
add_library(kumosim_cold OBJECT ${cold_sources})
target_compile_options(kumosim_cold PRIVATE $<$<CONFIG:Release>:-O1>)
add_library(kumosim_library STATIC ${sources} $<TARGET_OBJECTS:kumosim_cold>)
set_target_properties(kumosim_library PROPERTIES OUTPUT_NAME kumosim)
# Policies register themselves, so nothing refers to their object files and the whole archive must be linked.
add_library(kumosim_whole INTERFACE)
add_library(kumosim::kumosim ALIAS kumosim_whole)
set_target_properties(kumosim_whole PROPERTIES EXPORT_NAME kumosim)
target_link_libraries(kumosim_whole INTERFACE kumosim_library)
target_link_options(kumosim_whole INTERFACE
  "LINKER:--whole-archive,$<TARGET_FILE:$<TARGET_NAME:kumosim_library>>,--no-whole-archive")
foreach(target kumosim_cold kumosim_library)
  target_compile_features(${target} PUBLIC cxx_std_20)
  # No fused multiply-add, so that one seed gives the same bytes on every processor.
  target_compile_options(${target} PRIVATE -ffp-contract=off -Wall -Wextra -Wpedantic -Wshadow
                         $<$<BOOL:${KUMOSIM_WERROR}>:-Werror>)
  # GCC 12 sees overflows that cannot happen inside std::string and boost::small_vector.
  target_compile_options(${target} PUBLIC $<$<CXX_COMPILER_ID:GNU>:-Wno-restrict -Wno-stringop-overread>)
  target_include_directories(${target} PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/simulator>
                             $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}/kumosim>)
  target_link_libraries(${target} PUBLIC fmt::fmt PRIVATE ${KUMOSIM_LIBRARIES})
endforeach()
compile_together(kumosim_cold "cli|study" "input|results" "audit")
compile_together(kumosim_library "engine" "input" "policy|optimize" "model|core" "results|analysis")
set_source_files_properties(simulator/core/installation.cpp PROPERTIES COMPILE_DEFINITIONS
  "KUMOSIM_VERSION=\"${PROJECT_VERSION}\";KUMOSIM_DATA=\"${CMAKE_INSTALL_FULL_DATADIR}/kumosim\"")

add_executable(kumosim simulator/cli/main.cpp)
target_link_libraries(kumosim PRIVATE kumosim::kumosim)

include(cmake/install.cmake)
if(KUMOSIM_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
