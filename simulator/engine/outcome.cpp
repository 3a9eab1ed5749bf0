#include "engine/outcome.hpp"

namespace kumosim {

Usage Usage::since(const Usage& earlier) const {
  Usage result = *this;
  for (const auto member :
       {&Usage::device_busy, &Usage::device_down, &Usage::node_busy, &Usage::node_down, &Usage::channel_bytes}) {
    for (std::size_t i = 0; i < (earlier.*member).size(); ++i) (result.*member)[i] -= (earlier.*member)[i];
  }
  return result;
}

}  // namespace kumosim
