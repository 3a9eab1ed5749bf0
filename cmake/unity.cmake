# Most of the time to compile a file goes on the headers and templates that it shares with its neighbours. So the
# files under each folder of `root` are compiled as one, and their private names must differ.
function(compile_by_folder target root)
  get_target_property(sources ${target} SOURCES)
  foreach(source IN LISTS sources)
    file(RELATIVE_PATH path ${root} ${source})
    string(REGEX MATCH "^[^/]+" folder ${path})
    set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${folder})
  endforeach()
  set_target_properties(${target} PROPERTIES UNITY_BUILD ${KUMOSIM_UNITY} UNITY_BUILD_MODE GROUP
                        UNITY_BUILD_CODE_BEFORE_INCLUDE "// NOLINTNEXTLINE(bugprone-suspicious-include)")
endfunction()
