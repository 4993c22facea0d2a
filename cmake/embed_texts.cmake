# Writes the files in TEXTS, and PRELUDE, to OUTPUT as C strings.

function(as_string result file)
  file(READ ${file} text)
  string(REPLACE "\\" "\\\\" text "${text}")
  string(REPLACE "\"" "\\\"" text "${text}")
  string(REPLACE "\n" "\\n\"\n\"" text "${text}")
  set(${result} "\"${text}\"" PARENT_SCOPE)
endfunction()

as_string(prelude ${PRELUDE})
set(code "#include \"gpu/texts.h\"\n\nconst char wk_gpu_prelude[] = ${prelude};\n\n")
string(APPEND code "const wk_gpu_text wk_gpu_texts[] = {\n")
foreach(file ${TEXTS})
  get_filename_component(name ${file} NAME_WE)
  as_string(text ${file})
  string(APPEND code "{\"${name}_\", ${text}},\n")
endforeach()
file(WRITE ${OUTPUT} "${code}{0}};\n")
