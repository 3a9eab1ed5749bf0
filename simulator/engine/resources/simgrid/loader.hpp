#pragma once

#include "engine/resources/simgrid/platform_file.hpp"

/// The child of a SimGridFile. It writes a line for each host and link, and then an empty one. To each line
/// "FROM FIRST COUNT" it answers with so many routes, each a line of link numbers.
namespace kumosim::loader {

/// Begins its lines, which are mixed with SimGrid's.
constexpr char mark = '\x01';
constexpr char separator = '\x02';
constexpr std::string_view no_route = "-";
/// Where SimGrid finds the text, and so the name in its messages.
constexpr std::string_view path = "/proc/self/fd/3";

int serve(const std::string& text, const std::string& gateway, const SimGridFile::WrittenBandwidth& written);

}  // namespace kumosim::loader
