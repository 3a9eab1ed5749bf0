#pragma once

#include <optional>

#include "input/yaml/document.hpp"

namespace kumosim {

enum class FileKind { scenario, platform, workload, sweep };

FileKind kind_of(const Document& document);
/// The declarations of each kind of file, in the order of FileKind.
std::vector<Value::Declare> file_forms();
/// Drops the top-level keys that hold anchors and that no file of its kind has.
DocumentPtr without_anchor_keys(const DocumentPtr& document, std::optional<FileKind> kind = {});

}  // namespace kumosim
