include(${CMAKE_CURRENT_LIST_DIR}/dependencies.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/kumosimTargets.cmake)
get_target_property(kumosim_SHARE_DIR kumosim::kumosim_library INTERFACE_INCLUDE_DIRECTORIES)
get_filename_component(kumosim_SHARE_DIR ${kumosim_SHARE_DIR}/../../share ABSOLUTE)
