#include "core/fingerprint.hpp"

#include <fmt/format.h>
#include <xxhash.h>

#include <cstring>
#include <fstream>
#include <memory>

#include "core/error.hpp"

namespace kumosim {

std::string fingerprint(std::string_view bytes) {
  return fmt::format("{:016x}", XXH3_64bits(bytes.data(), bytes.size()));
}

std::string fingerprint_file(const std::filesystem::path& path) {
  const std::unique_ptr<XXH3_state_t, XXH_errorcode (*)(XXH3_state_t*)> state(XXH3_createState(), XXH3_freeState);
  XXH3_64bits_reset(state.get());
  std::ifstream file(path, std::ios::binary);
  std::string piece(1 << 16, 0);
  while (file) {
    file.read(piece.data(), std::ssize(piece));
    XXH3_64bits_update(state.get(), piece.data(), static_cast<std::size_t>(file.gcount()));
  }
  if (!file.eof())
    throw InputError(Location::of_file(path), fmt::format("cannot read the file: {}", std::strerror(errno)));
  return fmt::format("{:016x}", XXH3_64bits_digest(state.get()));
}

}  // namespace kumosim
