#include "input/file_kinds.hpp"

#include <algorithm>

#include "input/scenario_file.hpp"
#include "input/sweep_file.hpp"
#include "input/yaml/description.hpp"

namespace kumosim {
namespace {

DocumentPtr with_only_known_anchor_keys(const Document& document, const std::vector<std::string>& known) {
  auto result = std::make_shared<Document>(document);
  std::erase_if(result->entries, [&](const Document::Entry& entry) {
    return entry.second->holds_anchors && std::ranges::count(known, keyword(entry.first.text)) == 0;
  });
  return result;
}

}  // namespace

FileKind kind_of(const Document& document) {
  if (document.find("scenario") || document.find("cases") || document.find("vary")) return FileKind::sweep;
  const auto is_only = [&](const char* key) { return document.entries.size() == 1 && document.find(key); };
  const bool has_hardware = document.find("sites") || document.find("simgrid");
  if (is_only("platform") || (has_hardware && !document.find("workload"))) return FileKind::platform;
  if (is_only("workload") || (document.find("applications") && !document.find("platform"))) return FileKind::workload;
  return FileKind::scenario;
}

std::vector<Value::Declare> file_forms() {
  std::vector<Value::Declare> forms = scenario_file_forms();
  forms.emplace_back([sweep = std::make_shared<SweepSpec>()](Value& value) { declare_sweep(value, *sweep); });
  return forms;
}

DocumentPtr without_anchor_keys(const DocumentPtr& document, std::optional<FileKind> kind) {
  const auto holds_anchors = [](const Document::Entry& entry) { return entry.second->holds_anchors; };
  if (std::ranges::none_of(document->entries, holds_anchors)) return document;
  const std::vector<Value::Declare> forms = file_forms();
  if (kind) return with_only_known_anchor_keys(*document, top_level_keys({forms.at(static_cast<std::size_t>(*kind))}));
  const DocumentPtr of_any_kind = with_only_known_anchor_keys(*document, top_level_keys(forms));
  // A platform or a workload may stand alone under its key, as in a scenario.
  const bool has_sections = of_any_kind->find("platform") || of_any_kind->find("workload");
  return without_anchor_keys(of_any_kind, has_sections ? FileKind::scenario : kind_of(*of_any_kind));
}

}  // namespace kumosim
