# `faults` runs the library against a C library that fails on cue, and faults_preload.so does the same
# to the command. test_faults.py drives both.

add_library(stand_ins OBJECT fault.c stand_in_files.c stand_in_memory.c)
# They are called before a sanitizer's runtime has started, and by it.
target_compile_options(stand_ins PRIVATE -fno-sanitize=all -U_FORTIFY_SOURCE)
target_link_libraries(stand_ins PUBLIC ${CMAKE_DL_LIBS})

file(GLOB suites CONFIGURE_DEPENDS suite_*.c)
add_executable(faults main.c sweep.c line.c ways.c ${suites})
target_include_directories(faults PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(faults PRIVATE stand_ins wick_static Threads::Threads m)
set_target_properties(faults PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}
                                        ENABLE_EXPORTS ON)

add_library(faults_preload MODULE preload.c)
target_link_libraries(faults_preload PRIVATE stand_ins)
set_target_properties(faults_preload PROPERTIES PREFIX ""
                      LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
