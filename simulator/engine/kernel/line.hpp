#pragma once

#include <boost/intrusive/list.hpp>

namespace kumosim {

/// The base of an object that stands in one Line at a time, and can leave it from anywhere.
struct InLine : boost::intrusive::list_base_hook<boost::intrusive::link_mode<boost::intrusive::auto_unlink>> {
  [[nodiscard]] bool is_in_line() const { return InLine::is_linked(); }
  void leave_line() { unlink(); }
};

/// A list of objects that live elsewhere.
template <class Item>
using Line = boost::intrusive::list<Item, boost::intrusive::constant_time_size<false>>;

}  // namespace kumosim
