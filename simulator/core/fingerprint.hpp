#pragma once

#include <filesystem>
#include <string>
#include <string_view>

/// Fingerprints are XXH3 in hexadecimal, and so the same in every build.
namespace kumosim {

std::string fingerprint(std::string_view bytes);
/// Throws InputError if the file cannot be read.
std::string fingerprint_file(const std::filesystem::path& path);

}  // namespace kumosim
