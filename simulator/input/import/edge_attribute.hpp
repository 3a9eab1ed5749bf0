#pragma once

#include <optional>

#include "core/units.hpp"
#include "input/import/network.hpp"

namespace kumosim {

/// The bandwidth or the latency of a graph's edges, from an attribute that the user names or one of the usual ones.
class EdgeAttribute {
public:
  /// Throws InputError if no edge has the named one, or if plain numbers are plainly not in bit/s or seconds and no
  /// unit is given.
  EdgeAttribute(Unit unit, const ImportOptions::Attribute& given, const GraphFile& graph);

  /// In bytes a second, or in seconds.
  [[nodiscard]] std::optional<double> of(const GraphItem& edge) const;
  /// What has been assumed of plain numbers, or nothing.
  [[nodiscard]] const std::string& assumption() const { return assumption_; }

private:
  /// The name of the edge's attribute that counts: one with a unit before one without.
  [[nodiscard]] std::string name_in(const GraphItem& edge) const;
  void judge_plain_numbers(const GraphFile& graph);

  Unit unit_;
  std::vector<std::string> names_;
  double plain_unit_;
  std::string assumption_;
};

}  // namespace kumosim
