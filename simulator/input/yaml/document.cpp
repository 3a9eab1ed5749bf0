#include "input/yaml/document.hpp"

#include <fmt/format.h>
#include <yaml-cpp/depthguard.h>
#include <yaml-cpp/eventhandler.h>
#include <yaml-cpp/yaml.h>

#include <algorithm>
#include <sstream>
#include <unordered_map>
#include <utility>

#include "core/limits.hpp"
#include "core/text.hpp"
#include "input/yaml/source_text.hpp"

namespace kumosim {
namespace {

using Kind = Document::Kind;

class Builder final : public YAML::EventHandler {
public:
  Builder(Location origin, const fs::path& folder)
      : origin_(std::move(origin)), folder_(std::make_shared<const fs::path>(folder)) {}

  DocumentPtr build(const std::string& text) {
    text_ = text;
    std::istringstream stream(text + (text.ends_with('\n') || text.find('\0') != std::string::npos ? "" : "\n"));
    try {
      YAML::Parser parser(stream);
      // A few empty documents are let pass: at some stray characters the parser would give them for ever.
      for (int documents = 0; parser.HandleNextDocument(*this);) {
        if (++documents > 10) throw InputError(last_start_, "this is not valid YAML: a stray character");
      }
    } catch (const YAML::DeepRecursion& failure) {
      throw InputError(locate(failure.mark), too_deep());
    } catch (const YAML::Exception& failure) {
      if (const auto line = line_with_tight_colon(text, static_cast<std::size_t>(failure.mark.line) + 1))
        throw InputError(origin_.at(*line, 1), "this is not valid YAML: put a space after the colon");
      const bool has_tab = text.find("\n\t") != std::string::npos;
      throw InputError(locate(failure.mark), fmt::format("this is not valid YAML: {}{}", failure.msg,
                                                         has_tab ? "; indent with spaces, not tabs" : ""));
    }
    errors_.throw_if_any();
    return root_ ? root_ : make(Kind::null, YAML::Mark());
  }

  void OnDocumentStart(const YAML::Mark& mark) override { last_start_ = locate(mark); }
  void OnDocumentEnd() override {}
  void OnNull(const YAML::Mark& mark, YAML::anchor_t anchor) override { close({make(Kind::null, mark), anchor}); }
  void OnScalar(const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor,
                const std::string& value) override {
    const bool is_plain = tag == "?";
    if (!is_plain && is_never_closed(text_, static_cast<std::size_t>(mark.pos)))
      throw InputError(locate(mark), "this quotation mark is never closed");
    if (!is_utf8(value)) throw InputError(locate(mark), not_utf8(value));
    Value scalar{make(Kind::scalar, mark), anchor};
    scalar.document->text = value;
    scalar.size += value.size() / 100;
    close(std::move(scalar));
  }
  void OnAlias(const YAML::Mark& mark, YAML::anchor_t anchor) override {
    const auto found = anchors_.find(anchor);
    if (found == anchors_.end()) throw InputError(locate(mark), "an alias cannot stand inside its own anchor");
    found->second.document->aliased = true;
    add(found->second, locate(mark));
  }
  void OnSequenceStart(const YAML::Mark& mark, const std::string& /*tag*/, YAML::anchor_t anchor,
                       YAML::EmitterStyle::value /*style*/) override {
    open(Kind::list, mark, anchor);
  }
  void OnMapStart(const YAML::Mark& mark, const std::string& /*tag*/, YAML::anchor_t anchor,
                  YAML::EmitterStyle::value /*style*/) override {
    open(Kind::mapping, mark, anchor);
  }
  void OnSequenceEnd() override { close(pop()); }
  void OnMapEnd() override {
    Value mapping = pop();
    pair_up(*mapping.document);
    close(std::move(mapping));
  }

private:
  struct Value {
    std::shared_ptr<Document> document;
    YAML::anchor_t anchor = 0;
    std::size_t size = 1;
    std::size_t depth = 0;
  };

  static std::string too_deep() {
    return fmt::format("the nesting is deeper than the limit of {}", limits::yaml_depth);
  }

  [[nodiscard]] Location locate(const YAML::Mark& mark) const {
    if (origin_.line > 0 || mark.is_null() || origin_.file->starts_with("--")) return origin_;
    return origin_.at(static_cast<std::size_t>(mark.line) + 1, static_cast<std::size_t>(mark.column) + 1);
  }

  [[nodiscard]] std::shared_ptr<Document> make(Kind kind, const YAML::Mark& mark) const {
    auto document = std::make_shared<Document>();
    document->kind = kind;
    document->where = locate(mark);
    document->folder = folder_;
    return document;
  }

  void open(Kind kind, const YAML::Mark& mark, YAML::anchor_t anchor) {
    if (open_.size() >= limits::yaml_depth) throw InputError(locate(mark), too_deep());
    open_.push_back({make(kind, mark), anchor});
  }

  Value pop() {
    Value value = std::move(open_.back());
    open_.pop_back();
    total_ -= value.size - 1;
    return value;
  }

  void close(Value value) {
    add(value, value.document->where);
    if (value.anchor != 0) anchors_[value.anchor] = std::move(value);
  }

  void add(const Value& value, const Location& where) {
    if ((total_ += value.size) > limits::yaml_values) {
      throw InputError(where, fmt::format("with its aliases expanded the file has more than the limit of {} values",
                                          limits::yaml_values));
    }
    if (value.depth + open_.size() > limits::yaml_depth) throw InputError(where, too_deep());
    if (!open_.empty()) {
      open_.back().document->items.push_back(value.document);
      open_.back().size += value.size;
      open_.back().depth = std::max(open_.back().depth, value.depth + 1);
    } else if (value.document->kind != Kind::null) {
      if (root_) {
        const bool has_divider = text_.find("\n---") != std::string_view::npos;
        throw InputError(where, has_divider ? "the file holds a second YAML document; remove the --- between them"
                                            : "this does not belong to what is above it; each key needs a colon and a "
                                              "space after it, and the indentation of its neighbours");
      }
      root_ = value.document;
    }
  }

  void pair_up(Document& mapping) {
    const std::vector<DocumentPtr> items = std::exchange(mapping.items, {});
    std::unordered_map<std::string_view, std::size_t> lines;
    std::vector<DocumentPtr> merged;
    for (std::size_t i = 0; i + 1 < items.size(); i += 2) {
      const Document& key = *items[i];
      if (key.kind != Kind::scalar) {
        errors_.error(key.where, "a key must be a word");
      } else if (key.text == "<<") {
        items[i + 1]->kind == Kind::list
            ? void(merged.insert(merged.end(), items[i + 1]->items.begin(), items[i + 1]->items.end()))
            : merged.push_back(items[i + 1]);
      } else if (const auto [first, is_new] = lines.try_emplace(key.text, key.where.line); is_new) {
        mapping.entries.emplace_back(Name{key.text, key.where}, items[i + 1]);
      } else {
        errors_.error(key.where,
                      fmt::format("key {} is repeated; it is also on line {}", in_quotes(key.text), first->second));
      }
    }
    // Merged keys go first, where `<<` is usually written, since order decides which device is first.
    std::vector<Document::Entry> inherited;
    for (const DocumentPtr& source : merged) {
      if (source->kind != Kind::mapping) errors_.error(source->where, "only mappings can be merged with <<");
      for (const Document::Entry& entry : source->entries) {
        if (lines.try_emplace(entry.first.text, 0).second) inherited.push_back(entry);
      }
    }
    mapping.entries.insert(mapping.entries.begin(), inherited.begin(), inherited.end());
  }

  std::string_view text_;
  Location origin_;
  Location last_start_;
  std::shared_ptr<const fs::path> folder_;
  std::vector<Value> open_;
  std::unordered_map<YAML::anchor_t, Value> anchors_;
  DocumentPtr root_;
  std::size_t total_ = 0;
  Diagnostics errors_;
};

void emit(YAML::Emitter& out, const Document& document, const Replacements& replaced, bool on_one_line) {
  const auto is_word = [](const DocumentPtr& value) { return value->kind <= Kind::scalar; };
  const auto is_plain = [&](const Document::Entry& entry) {
    return is_word(entry.second) && entry.second->text.size() < 30;
  };
  if (document.kind == Kind::null) {
    out << YAML::Null;
  } else if (document.kind == Kind::scalar) {
    const auto other = replaced.find(&document);
    out << (other == replaced.end() ? document.text : other->second);
  } else if (document.kind == Kind::list) {
    out << (on_one_line || std::ranges::all_of(document.items, is_word) ? YAML::Flow : YAML::Block) << YAML::BeginSeq;
    for (const DocumentPtr& item : document.items) emit(out, *item, replaced, on_one_line);
    out << YAML::EndSeq;
  } else {
    out << (on_one_line || (document.entries.size() < 5 && std::ranges::all_of(document.entries, is_plain))
                ? YAML::Flow
                : YAML::Block)
        << YAML::BeginMap;
    for (const auto& [key, value] : document.entries) {
      emit(out << YAML::Key << key.text << YAML::Value, *value, replaced, on_one_line);
    }
    out << YAML::EndMap;
  }
}

}  // namespace

DocumentPtr Document::find(std::string_view key) const {
  auto found = std::ranges::find(entries, key, [](const Entry& entry) { return std::string_view(entry.first.text); });
  if (found == entries.end())
    found = std::ranges::find(entries, keyword(key), [](const Entry& entry) { return keyword(entry.first.text); });
  return found == entries.end() ? nullptr : found->second;
}

DocumentPtr parse_yaml(const std::string& text, const Location& origin, const fs::path& folder) {
  check_size(text, origin);
  return Builder(origin, folder).build(with_plain_layout(text));
}

DocumentPtr load_yaml(const fs::path& path) {
  return parse_yaml(read_file(path, limits::yaml_bytes), Location::of_file(path), path.parent_path());
}

std::string to_yaml(const Document& document, const Replacements& replaced, bool on_one_line) {
  YAML::Emitter out;
  emit(out, document, replaced, on_one_line);
  return out.c_str();
}

std::string yaml_string(const std::string& text) {
  YAML::Emitter out;
  out << YAML::DoubleQuoted << text;
  return out.c_str();
}

}  // namespace kumosim
