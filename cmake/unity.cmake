# Most of the time to compile a file goes on the headers and templates that it shares with its neighbours. So each
# further argument, a pattern of folders, has the target's files in them compiled as one. Their private names must
# differ.
function(compile_together target)
  get_target_property(sources ${target} SOURCES)
  foreach(folders IN LISTS ARGN)
    set(group ${sources})
    list(FILTER group INCLUDE REGEX "/(simulator|tests)/(${folders})/")
    string(REPLACE "|" "_" name ${folders})
    set_source_files_properties(${group} PROPERTIES UNITY_GROUP ${name})
  endforeach()
  set_target_properties(${target} PROPERTIES UNITY_BUILD ${KUMOSIM_UNITY} UNITY_BUILD_MODE GROUP
                        UNITY_BUILD_CODE_BEFORE_INCLUDE "// NOLINTNEXTLINE(bugprone-suspicious-include)")
endfunction()
