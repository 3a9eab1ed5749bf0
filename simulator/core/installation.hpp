#pragma once

#include <filesystem>
#include <string_view>

namespace kumosim {

std::string_view version();
std::filesystem::path program_path();
/// The folder that holds the shipped scenarios/, platforms/, workloads/ and python/.
std::filesystem::path shipped_folder();
/// The path if it exists; otherwise the shipped file of that name in `kind`, such as "scenarios", if there is one.
std::filesystem::path find_or_shipped(const std::filesystem::path& folder, const std::filesystem::path& name,
                                      std::string_view kind);

}  // namespace kumosim
