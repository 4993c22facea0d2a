# Each fuzz_*.c is a libFuzzer target. Any test build compiles them; `make fuzz` links them.

file(GLOB targets CONFIGURE_DEPENDS fuzz_*.c)
file(GLOB command_harness CONFIGURE_DEPENDS command/*.c)
set(includes ${PROJECT_SOURCE_DIR}/include ${PROJECT_SOURCE_DIR}/src ${PROJECT_SOURCE_DIR}/apps)

if(NOT WICK_FUZZ_BASE)
  include(CheckIncludeFile)
  check_include_file(linux/landlock.h HAS_LANDLOCK)
  if(NOT HAS_LANDLOCK)
    list(FILTER command_harness EXCLUDE REGEX "/confine\\.c$")
  endif()
  add_library(fuzz_targets OBJECT ${targets} harness.c ${command_harness})
  target_include_directories(fuzz_targets PRIVATE ${includes})
  return()
endif()

add_compile_options(-O1 -g1 -fsanitize=fuzzer-no-link,address,undefined -fno-sanitize-recover=all)
add_link_options(-fsanitize=fuzzer,address,undefined)

# The layers that parse are instrumented. The linker takes the rest, which would take minutes to
# compile, from the ordinary library.
set(patterns base text shape tensor graph io capture)
list(TRANSFORM patterns REPLACE "(.+)" "${PROJECT_SOURCE_DIR}/src/\\1/*.c")
file(GLOB_RECURSE parsers CONFIGURE_DEPENDS ${patterns})
list(FILTER parsers EXCLUDE REGEX "/hdf5/lister\\.c$") # which only calls libhdf5
add_library(instrumented OBJECT ${parsers} harness.c)
target_include_directories(instrumented PUBLIC ${includes})
target_include_directories(instrumented SYSTEM PRIVATE ${WICK_LOADED_INCLUDE_DIRS})
target_link_libraries(instrumented PUBLIC ${WICK_FUZZ_BASE} PkgConfig::WICK_DEPS Threads::Threads m)

# The command, built as wickd is but for the program's entry and its listening.
get_target_property(command_sources commands SOURCES)
get_target_property(protocol_sources command_protocol SOURCES)
list(APPEND command_sources ${PROJECT_SOURCE_DIR}/apps/wickd/session.c)
find_package(PNG 1.6 REQUIRED)
add_library(instrumented_command OBJECT ${command_sources} ${protocol_sources} ${command_harness})
target_include_directories(instrumented_command
                           PRIVATE ${includes} $<TARGET_PROPERTY:commands,INCLUDE_DIRECTORIES>)
target_compile_definitions(instrumented_command
                           PRIVATE $<TARGET_PROPERTY:command_protocol,COMPILE_DEFINITIONS>)
target_link_libraries(instrumented_command PUBLIC PNG::PNG)

add_custom_target(fuzzers)
foreach(source ${targets})
  get_filename_component(name ${source} NAME_WE)
  add_executable(${name} EXCLUDE_FROM_ALL ${source})
  target_link_libraries(${name} PRIVATE instrumented)
  add_dependencies(fuzzers ${name})
endforeach()
target_link_libraries(fuzz_grammar PRIVATE instrumented_command)
target_link_libraries(fuzz_request PRIVATE instrumented_command)
