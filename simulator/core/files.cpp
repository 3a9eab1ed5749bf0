#include "core/files.hpp"

#include <fmt/format.h>
#include <zlib.h>

#include <cstring>

#include "core/error.hpp"

namespace kumosim {

InputFile::InputFile(fs::path path, std::size_t max_bytes)
    : path_(std::move(path)), max_bytes_(max_bytes), file_(gzopen(path_.c_str(), "rbe"), gzclose), buffer_(1 << 16, 0) {
  if (!file_) throw InputError(Location::of_file(path_), fmt::format("cannot open the file: {}", std::strerror(errno)));
}

std::string_view InputFile::next() {
  const int count = gzread(file_.get(), buffer_.data(), static_cast<unsigned>(buffer_.size()));
  int status = Z_OK;
  const char* cause = gzerror(file_.get(), &status);
  if (status != Z_OK) throw InputError(Location::of_file(path_), fmt::format("cannot read the file ({})", cause));
  std::string_view piece(buffer_.data(), static_cast<std::size_t>(count));
  std::error_code unknown;
  const std::uintmax_t stored = consumed_ == 0 ? fs::file_size(path_, unknown) : 0;
  if (consumed_ == 0 && piece.starts_with("\xEF\xBB\xBF")) piece.remove_prefix(3);
  consumed_ += static_cast<std::size_t>(count);
  if (consumed_ > max_bytes_ || (!unknown && stored > max_bytes_)) {
    throw InputError(Location::of_file(path_),
                     fmt::format("the file is above the limit of {} MB", max_bytes_ / 1'000'000));
  }
  return piece;
}

std::string read_file(const fs::path& path, std::size_t max_bytes) {
  InputFile file(path, max_bytes);
  std::string text;
  for (std::string_view piece = file.next(); !piece.empty(); piece = file.next()) text += piece;
  return text;
}

OutputFile::OutputFile(fs::path path, const char* mode)
    : path_(std::move(path)), file_(std::fopen(path_.c_str(), mode), std::fclose) {
  if (!file_) fail();
}

void OutputFile::flush() {
  if (std::fwrite(buffer_.data(), 1, buffer_.size(), file_.get()) != buffer_.size() || std::fflush(file_.get()) != 0)
    fail();
  buffer_.clear();
}

void OutputFile::close() {
  flush();
  if (std::fclose(file_.release()) != 0) fail();
}

void OutputFile::fail() const {
  throw std::system_error(errno, std::generic_category(), "cannot write " + path_.string());
}

std::set<std::string> files_below(const fs::path& folder) {
  std::set<std::string> names;
  for (const auto& entry : fs::recursive_directory_iterator(folder)) {
    if (entry.is_symlink() || !entry.is_directory()) names.insert(entry.path().lexically_relative(folder));
  }
  return names;
}

void write_file(const fs::path& path, std::string_view text) {
  OutputFile file(path);
  file.write(text);
  file.close();
}

}  // namespace kumosim
