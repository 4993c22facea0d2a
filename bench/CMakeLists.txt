# The C parts of `make bench`. They run only on the machine that builds them.

set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bench)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bench)

add_library(floor MODULE floor.c)
target_compile_options(floor PRIVATE -O3 -march=native)
target_link_libraries(floor PRIVATE Threads::Threads)

add_executable(small_op small_op.c)
target_link_libraries(small_op PRIVATE wick)

add_executable(launch launch.c)

add_executable(user_loop user_loop.c)
target_compile_options(user_loop PRIVATE -O3 -march=native)
target_link_libraries(user_loop PRIVATE wick m)

add_executable(meta_chain meta_chain.c)
target_link_libraries(meta_chain PRIVATE wick)

add_executable(training training.c)
target_link_libraries(training PRIVATE wick)
