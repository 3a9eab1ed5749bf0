#pragma once

#include "results/pictures/pictures.hpp"

namespace kumosim {

/// An HTML page that needs no other file and runs no script. All that is given to it stays text.
class Page {
public:
  using Rows = std::vector<std::vector<std::string>>;

  explicit Page(const std::string& title);

  void heading(const std::string& text);
  void paragraph(const std::string& text);
  void link(const std::string& text, const std::string& target);
  /// The first row is the header.
  void table(const Rows& rows);
  /// Some columns of a CSV file, in this order, without those that are empty throughout.
  void table(const fs::path& csv, const std::vector<std::string>& columns);
  void facts(const std::vector<std::pair<std::string, std::string>>& lines);
  void pictures(const std::vector<Picture>& pictures);
  void listing(const std::string& summary, const std::string& text);
  void write(const fs::path& path) const;

private:
  std::string html_;
};

}  // namespace kumosim
