add_executable(whole_texts whole_texts.c)
target_include_directories(whole_texts PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(whole_texts PRIVATE wick_static)
set_target_properties(whole_texts PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
