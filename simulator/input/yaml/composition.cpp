#include "input/yaml/composition.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/installation.hpp"
#include "core/text.hpp"
#include "input/file_kinds.hpp"

namespace kumosim {
namespace {

using Kind = Document::Kind;
using Entries = std::vector<Document::Entry>;

Entries::iterator entry_of(Document& mapping, std::string_view key) {
  const auto exact =
      std::ranges::find_if(mapping.entries, [&](const Document::Entry& entry) { return entry.first.text == key; });
  if (exact != mapping.entries.end()) return exact;
  return std::ranges::find_if(mapping.entries,
                              [&](const Document::Entry& entry) { return keyword(entry.first.text) == keyword(key); });
}

/// Mappings are merged key by key, `null` removes a key, and anything else replaces what was there.
DocumentPtr merge(const DocumentPtr& base, const DocumentPtr& changes) {
  if (base->kind != Kind::mapping || changes->kind != Kind::mapping) return changes;
  auto result = std::make_shared<Document>(*base);
  for (const auto& [key, value] : changes->entries) {
    const auto old = entry_of(*result, key.text);
    if (old == result->entries.end()) {
      result->entries.emplace_back(key, value);
    } else if (value->kind == Kind::null) {
      result->entries.erase(old);
    } else {
      *old = {key, merge(old->second, value)};
    }
  }
  return result;
}

/// Which top-level keys are there only for their anchors is known once the kind of file is.
void mark_anchors(Document& document) {
  std::erase_if(document.entries, [](const Document::Entry& entry) { return entry.first.text.starts_with("x-"); });
  for (auto& [key, value] : document.entries) {
    const auto is_aliased = [](const Document::Entry& inner) { return inner.second->aliased; };
    if (!value->aliased && std::ranges::none_of(value->items, &Document::aliased) &&
        std::ranges::none_of(value->entries, is_aliased))
      continue;
    auto marked = std::make_shared<Document>(*value);
    marked->holds_anchors = true;
    value = std::move(marked);
  }
}

/// `{simgrid: FILE}`
DocumentPtr naming_simgrid_file(const fs::path& path) {
  Document name{Kind::scalar,
                Location::of_file(path),
                std::make_shared<const fs::path>(path.parent_path()),
                path.filename(),
                {},
                {}};
  Document platform{Kind::mapping, name.where, name.folder, {}, {}, {}};
  platform.entries.emplace_back(Name{"simgrid", name.where}, std::make_shared<const Document>(name));
  return std::make_shared<const Document>(std::move(platform));
}

class Composer {
public:
  /// `section` is "scenario", "platform" or "workload".
  DocumentPtr load(const fs::path& path, const std::string& section, const Location& named_at) {
    constexpr std::size_t most_files = 32;
    std::error_code missing;
    if (!fs::exists(path, missing))
      throw InputError(named_at, fmt::format("cannot open {}: there is no such file", in_quotes(path.string())));
    if (section != "workload" && lower_case(path.extension().string()) == ".xml") return naming_simgrid_file(path);
    const fs::path identity = fs::weakly_canonical(path, missing);
    if (std::ranges::count(chain_, identity) > 0)
      throw InputError(named_at,
                       fmt::format("{} includes itself, directly or through other files", in_quotes(path.string())));
    if (++files_ > most_files)
      throw InputError(named_at, fmt::format("more than the limit of {} files are included", most_files));
    chain_.push_back(identity);
    auto document = std::make_shared<Document>(*load_yaml(path));
    mark_anchors(*document);
    const DocumentPtr inner = section == "scenario" ? nullptr : document->find(section);
    DocumentPtr result = resolve(inner ? inner : document, section);
    chain_.pop_back();
    if (section == "scenario") return result;
    return without_anchor_keys(result, section == "platform" ? FileKind::platform : FileKind::workload);
  }

  DocumentPtr resolve(const DocumentPtr& document, const std::string& section) {
    if (document->kind == Kind::scalar && section != "scenario") return include(*document, section);
    if (document->kind != Kind::mapping) return document;
    auto result = std::make_shared<Document>(*document);
    for (const char* part : {"platform", "workload"}) {
      if (const auto entry = entry_of(*result, part); entry != result->entries.end() && section == "scenario")
        entry->second = resolve(entry->second, part);
    }
    const auto extends = entry_of(*result, "extends");
    if (extends == result->entries.end()) return result;
    DocumentPtr base = std::make_shared<Document>();
    for (const DocumentPtr& name :
         extends->second->kind == Kind::list ? extends->second->items : std::vector{extends->second}) {
      if (name->kind != Kind::scalar) throw InputError(name->where, "extends must name a file, or a list of files");
      const DocumentPtr more = include(*name, section);
      if (base->find("simgrid") && more->find("simgrid"))
        throw InputError(name->where, "a platform can have only one SimGrid file");
      base = merge(base, more);
    }
    result->entries.erase(extends);
    // A part that is given as a path replaces the base's whole.
    auto kept = std::make_shared<Document>(*base);
    std::erase_if(kept->entries, [&](const Document::Entry& entry) {
      const DocumentPtr own = document->find(entry.first.text);
      return own && (own->kind == Kind::scalar || own->find("extends"));
    });
    return merge(kept, result);
  }

private:
  DocumentPtr include(const Document& name, const std::string& section) {
    return load(find_or_shipped(*name.folder, name.text, section + "s"), section, name.where);
  }

  std::vector<fs::path> chain_;
  std::size_t files_ = 0;
};

DocumentPtr set_below(const DocumentPtr& document, std::string_view path, const DocumentPtr& value,
                      const Override& change) {
  if (path.empty() && (document || value->kind != Kind::null)) return value;
  auto result = std::make_shared<Document>(
      document ? *document : Document{Kind::null, change.where, value->folder, {}, {}, {}, false, true});
  if (path.empty()) return result;  // removing what is not there may be a slip, for the reader to judge
  std::size_t end = std::min(path.find('.'), path.size());
  const auto rest = [&] { return path.substr(std::min(end + 1, path.size())); };
  const bool is_index = end > 0 && path.substr(0, end).find_first_not_of("0123456789") == std::string_view::npos;
  if (result->kind == Kind::list) {
    const std::size_t index = is_index && end < 10 ? parse_count(path.substr(0, end)) : SIZE_MAX;
    if (index >= result->items.size())
      throw InputError(change.where, fmt::format("{} is not an index of a list of {} items, counted from 0",
                                                 in_quotes(path.substr(0, end)), result->items.size()));
    result->items[index] = set_below(result->items[index], rest(), value, change);
    return result;
  }
  if (result->kind == Kind::mapping && path.substr(0, end) == "0" && !result->find("0"))
    return set_below(document, rest(), value, change);
  // `placement: optimal` is short for `placement: {name: optimal}`.
  if (result->kind == Kind::scalar && keyword(change.key).starts_with("policies."))
    result->entries.emplace_back(Name{"name", document->where}, document);
  result->kind = Kind::mapping;
  for (const auto& [key, unused] : result->entries) {
    if (key.text.size() > end && (path == key.text || path.starts_with(key.text + ".")))
      end = key.text.size();  // names may hold dots
  }
  auto entry = entry_of(*result, path.substr(0, end));
  const bool removes = rest().empty() && value->kind == Kind::null;
  if (entry != result->entries.end() && removes) {
    result->entries.erase(entry);
    return result;
  }
  if (entry == result->entries.end())
    entry = result->entries.insert(entry, {Name{std::string(path.substr(0, end)), change.where}, nullptr});
  entry->second = set_below(entry->second, rest(), value, change);
  return result;
}

}  // namespace

Override parse_override(const std::string& assignment, const std::string& option) {
  const std::size_t equals = assignment.find('=');
  if (equals == std::string::npos || equals == 0)
    throw InputError({}, fmt::format("{} {} should read KEY=VALUE", option, in_quotes(assignment)));
  const std::string key(trim(assignment.substr(0, equals)));
  return {key, assignment.substr(equals + 1), Location::of_file(option + " " + key), {}};
}

DocumentPtr compose(const fs::path& path) { return without_anchor_keys(Composer().load(path, "scenario", {})); }

void read_value(Override& change) {
  change.document = parse_yaml(change.value, change.where, change.folder);
  if (const std::string part = keyword(change.key); part == "platform" || part == "workload")
    change.document = Composer().resolve(change.document, part);
}

DocumentPtr with_override(const DocumentPtr& document, Override change) {
  if (std::ranges::count(change.key, '.') > 32 || change.key.empty())
    throw InputError(change.where, "there is no such key");
  if (!change.document) read_value(change);
  return set_below(document, change.key, change.document, change);
}

}  // namespace kumosim
