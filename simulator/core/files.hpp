#pragma once

#include <cstdio>
#include <filesystem>
#include <memory>
#include <set>
#include <string>
#include <string_view>

struct gzFile_s;

namespace kumosim {

namespace fs = std::filesystem;

/// Reads a plain or gzipped file in pieces. Every failure is an InputError.
class InputFile {
public:
  InputFile(fs::path path, std::size_t max_bytes);
  /// The next piece, without a byte-order mark; empty at the end. It stays valid until the next call.
  std::string_view next();

private:
  fs::path path_;
  std::size_t max_bytes_;
  std::size_t consumed_ = 0;
  std::unique_ptr<gzFile_s, int (*)(gzFile_s*)> file_;
  std::string buffer_;
};

std::string read_file(const fs::path& path, std::size_t max_bytes);

/// A buffered file that reports a full disk. Nothing is certain to be written until close() returns.
class OutputFile {
public:
  explicit OutputFile(fs::path path, const char* mode = "we");
  void write(std::string_view text) {
    buffer_ += text;
    if (buffer_.size() > 1 << 16) flush();
  }
  void flush();
  void close();

private:
  [[noreturn]] void fail() const;

  fs::path path_;
  std::unique_ptr<std::FILE, int (*)(std::FILE*)> file_;
  std::string buffer_;
};

/// Relative to the folder.
std::set<std::string> files_below(const fs::path& folder);
void write_file(const fs::path& path, std::string_view text);

}  // namespace kumosim
