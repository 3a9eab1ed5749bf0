#include "input/tables/lines.hpp"

#include <array>

#include "core/limits.hpp"
#include "core/text.hpp"

namespace kumosim {

void for_each_line(const fs::path& path, std::string_view separators,
                   const std::function<void(std::string_view, std::span<const std::string_view>)>& visit) {
  std::array<bool, 256> separates{};
  for (const char letter : separators) separates.at(static_cast<unsigned char>(letter)) = true;
  InputFile file(path, limits::table_bytes);
  std::string line;
  std::vector<std::string_view> words;
  std::size_t number = 1;
  const auto end_line = [&] {
    words.clear();
    for (std::size_t start = 0, end = 0; end <= line.size(); ++end) {
      if (end < line.size() && !separates[static_cast<unsigned char>(line[end])]) continue;
      if (end > start) words.push_back(std::string_view(line).substr(start, end - start));
      start = end + 1;
    }
    if (!words.empty()) visit(trim(line), words);
    line.clear();
  };
  try {
    char previous = 0;
    for (std::string_view piece = file.next(); !piece.empty(); piece = file.next()) {
      for (const char letter : piece) {
        if (letter != '\n' && letter != '\r') {
          line += letter;
        } else if (letter == '\r' || previous != '\r') {
          end_line();
          ++number;
        }
        previous = letter;
      }
      if (line.size() > limits::line_bytes) throw ValueError("the line is above the limit of 1 MB");
    }
    end_line();
  } catch (const ValueError& failure) {
    throw InputError(Location::of_file(path).at(number, 1), failure.what());
  }
}

}  // namespace kumosim
