#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace kumosim {

/// Millions of short texts, in a third of the memory that strings would take.
class Labels {
public:
  [[nodiscard]] std::size_t size() const { return ends_.size(); }
  [[nodiscard]] bool empty() const { return ends_.empty(); }
  [[nodiscard]] std::string_view operator[](std::size_t index) const {
    const std::size_t begin = index == 0 ? 0 : ends_[index - 1];
    return std::string_view(letters_).substr(begin, ends_[index] - begin);
  }

  void push_back(std::string_view text) {
    letters_ += text;
    ends_.push_back(letters_.size());
  }

private:
  std::string letters_;
  std::vector<std::size_t> ends_;
};

}  // namespace kumosim
