#include "engine/usage.hpp"

namespace kumosim {

void Usage::subtract(const Usage& earlier) {
  for (const auto member :
       {&Usage::device_busy, &Usage::device_down, &Usage::node_busy, &Usage::node_down, &Usage::channel_bytes}) {
    for (std::size_t i = 0; i < (earlier.*member).size(); ++i) (this->*member)[i] -= (earlier.*member)[i];
  }
}

}  // namespace kumosim
