# Lists in `kernel_sources` a small generated file for each way that a kernel is compiled:
#   src/kernels/*/*.c          once per instruction set
#   src/kernels/pointwise/*.h  once per instruction set and compute type
#   src/kernels/reduce/*.h     once per instruction set and pair of element and lane type, and for
#                              some of those again with states that count

set(isas baseline)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  list(APPEND isas avx2 avx512)
endif()
set(best_isa ${WICK_BEST_ISA})
if(WICK_SANITIZE OR CMAKE_BUILD_TYPE STREQUAL Coverage)
  set(instrumented TRUE)
endif()
# Instrumented kernels are slow to compile, and find nothing where they cannot run.
if(instrumented AND NOT best_isa AND avx512 IN_LIST isas)
  include(CheckCSourceRuns)
  check_c_source_runs("int main(void) { return !__builtin_cpu_supports(\"avx512f\"); }" RUNS_AVX512)
  if(NOT RUNS_AVX512)
    set(best_isa avx2)
  endif()
endif()
list(LENGTH isas isa_count)
if(best_isa)
  if(NOT best_isa IN_LIST isas)
    message(FATAL_ERROR "WICK_BEST_ISA must be one of: ${isas}")
  endif()
  list(FIND isas ${best_isa} last)
  math(EXPR isa_count "${last} + 1")
  list(SUBLIST isas 0 ${isa_count} isas)
endif()
add_compile_definitions(WK_COMPILED_ISAS=${isa_count})
set(avx2_flags -mavx2 -mfma -mf16c -mbmi -mbmi2)
set(avx512_flags ${avx2_flags} -mavx512f -mavx512bw -mavx512dq -mavx512vl)
if(CMAKE_C_COMPILER_ID STREQUAL GNU) # or it keeps a sum in memory while registers lie idle
  list(APPEND avx512_flags -fira-region=one)
endif()

# ELEMENT_LANE, as in kernels/pointwise.h and kernels/reduce.h.
set(pointwise_variants f32_f32 f64_f64 i32_i32 i64_i64 u8_u8)
set(reduce_variants f32_f64 bf16_f64 u8_f64 f64_f64 i64_i64 f32_f32 bf16_f32 u8_u8)
set(counted_variants f32_f64 f64_f64 i64_i64)

set(kernel_sources "")

function(add_kernel_source name isa text)
  set(file ${PROJECT_BINARY_DIR}/generated/${name}_${isa}.c)
  file(CONFIGURE OUTPUT ${file} CONTENT "#define WK_ISA ${isa}\n${text}" @ONLY)
  # Integer lanes wrap. No kernel reads the floating-point flags, so selects may be vectorised.
  set(flags -fwrapv -fno-trapping-math ${${isa}_flags})
  if(NOT instrumented)
    list(APPEND flags -O3)
  elseif(WICK_SANITIZE MATCHES address AND isa STREQUAL baseline AND isa_count GREATER 1)
    # Overruns depend on the width of a vector. The rest is checked in the same text at a wider one,
    # and would double the time that this takes to compile.
    list(APPEND flags -fno-sanitize=undefined -fno-sanitize-address-use-after-scope)
  endif()
  set_source_files_properties(${file} PROPERTIES COMPILE_OPTIONS "${flags}")
  set(kernel_sources ${kernel_sources} ${file} PARENT_SCOPE)
endfunction()

function(kernel_types result variant)
  string(REGEX REPLACE "(.*)_(.*)" "#define WK_ELEMENT \\1\n#define WK_LANE \\2\n" types ${variant})
  set(${result} "${types}" PARENT_SCOPE)
endfunction()

function(kernel_includes result kind)
  file(GLOB texts CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}/src src/kernels/${kind}/*.h)
  list(TRANSFORM texts REPLACE "(.+)" "#include \"\\1\"\n")
  string(JOIN "" includes ${texts})
  set(${result} "${includes}" PARENT_SCOPE)
endfunction()

foreach(isa ${isas})
  file(GLOB_RECURSE files CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}/src src/kernels/*.c)
  foreach(file ${files})
    get_filename_component(name ${file} NAME_WE)
    add_kernel_source(${name} ${isa} "#include \"${file}\"\n")
  endforeach()

  foreach(kind pointwise reduce counted)
    string(REPLACE counted reduce texts ${kind})
    kernel_includes(includes ${texts})
    foreach(variant ${${kind}_variants})
      kernel_types(types ${variant})
      add_kernel_source(${kind}_${variant} ${isa}
                        "${types}#include \"kernels/${kind}_loops.h\"\n${includes}")
    endforeach()
  endforeach()
endforeach()
