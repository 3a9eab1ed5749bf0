#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

namespace kumosim {

/// A SplitMix64 stream. Its state is one word, so every request and invocation can have a stream of its own, and
/// what one of them draws never shifts what another sees.
class Random {
public:
  using result_type = std::uint64_t;

  constexpr Random() = default;
  constexpr Random(std::uint64_t seed, std::string_view purpose) : state_(mix(seed + step)) {
    for (const char letter : purpose) state_ = mix(state_ + static_cast<unsigned char>(letter));
  }

  /// An independent stream, the same whenever it is asked for with this key.
  [[nodiscard]] constexpr Random child(std::uint64_t key) const {
    Random result;
    result.state_ = mix(state_ ^ mix(key + step));
    return result;
  }

  static constexpr result_type min() { return 0; }
  static constexpr result_type max() { return UINT64_MAX; }
  constexpr result_type operator()() { return mix(state_ += step); }
  /// Uniform on [0, 1).
  constexpr double uniform() { return static_cast<double>((*this)() >> 11) * 0x1p-53; }
  constexpr std::size_t below(std::size_t bound) {
    return static_cast<std::size_t>(uniform() * static_cast<double>(bound));
  }

private:
  static constexpr std::uint64_t step = 0x9e3779b97f4a7c15;
  static constexpr std::uint64_t mix(std::uint64_t z) {
    z = (z ^ (z >> 30)) * 0xbf58476d1ce4e5b9;
    z = (z ^ (z >> 27)) * 0x94d049bb133111eb;
    return z ^ (z >> 31);
  }

  std::uint64_t state_ = 0;
};

/// A number that looks random, and is the same whenever these two are.
constexpr std::uint64_t hash_of(std::uint64_t first, std::uint64_t second) {
  return Random().child(first).child(second)();
}

}  // namespace kumosim
