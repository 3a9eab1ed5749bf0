#pragma once

#include <vector>

#include "model/resource_ids.hpp"

namespace kumosim {

/// When the slots of fabrics are held or booked. One request has hundreds of them, so they are kept by request, not
/// slot by slot.
class SlotBook {
public:
  explicit SlotBook(const ResourceIds& ids) : ids_(ids) {}

  /// The amounts must stay where they are until they are removed. All but their slots are ignored.
  void add(const Claims& amounts, double begin, double end);
  void remove(const Claims& amounts);
  void clear() { entries_.clear(); }

  /// Those that are taken at any time meanwhile.
  [[nodiscard]] Claims taken(double begin, double end) const;
  [[nodiscard]] bool fits(const Claims& amounts, double begin, double end) const;
  [[nodiscard]] double next_end(double after) const;

private:
  struct Entry {
    const Claims* amounts;
    std::span<const Claim> slots;
    double begin;
    double end;
  };

  [[nodiscard]] std::span<const Claim> slots_of(const Claims& amounts) const;

  const ResourceIds& ids_;
  std::vector<Entry> entries_;
};

}  // namespace kumosim
