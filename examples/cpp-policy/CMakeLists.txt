cmake_minimum_required(VERSION 3.22)
project(my_policies LANGUAGES CXX)

find_package(kumosim REQUIRED)
add_executable(my-kumosim cheapest.cpp)
target_link_libraries(my-kumosim PRIVATE kumosim::kumosim)

# Lets the program find the shipped scenarios by name.
file(CREATE_LINK ${kumosim_SHARE_DIR} ${PROJECT_BINARY_DIR}/share SYMBOLIC)
