#pragma once

#include <functional>
#include <span>

#include "core/error.hpp"
#include "core/files.hpp"

namespace kumosim {

/// Calls `visit` with each line of a plain or gzipped file that is not blank, and with its words. A ValueError from
/// `visit` becomes an InputError at that line.
void for_each_line(const fs::path& path, std::string_view separators,
                   const std::function<void(std::string_view line, std::span<const std::string_view> words)>& visit);

}  // namespace kumosim
