// Writes a registry as annotations for the Lua Language Server.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <unordered_map>
#include <unordered_set>

#include <tain/detail/lua/operators.hpp>

namespace tain::detail::script {

class Definitions {
 public:
  explicit Definitions(const Registry& registry) : registry_(registry) {
    std::unordered_set<std::string> taken{
        "any",  "boolean", "false", "fun",  "function", "integer", "lightuserdata", "nil",     "number",
        "self", "string",  "table", "tain", "thread",   "true",    "unknown",       "userdata"};
    for (const Type* type : registry.types()) {
      std::string name = dotted(type->name());
      while (!taken.insert(name).second) name += '_';
      names_.emplace(type->id(), name);
      ++short_names_[short_name(*type)];
    }
  }

  std::string write() && {
    out_ = "---@meta tain\n-- Written by tain::lua::definitions.\n";
    for (const Type* type : registry_.types()) {
      out_ += '\n';
      comment(type->tooltip());
      type->kind() == Kind::enumeration ? write_enum(*type) : write_class(*type);
    }
    write_library();
    return std::move(out_);
  }

 private:
  static bool is_word_char(char c) noexcept {
    return c == '_' || is_digit(c) || (lower(c) >= 'a' && lower(c) <= 'z');
  }

  static std::string dotted(std::string_view name) {
    std::string text = is_digit(name[0]) ? "_" : "";
    for (std::size_t i = 0; i < name.size(); ++i) {
      const bool is_scope = name.substr(i).starts_with("::");
      text += is_scope ? '.' : is_word_char(name[i]) ? name[i] : '_';
      i += is_scope ? 1 : 0;
    }
    return text;
  }

  static std::string_view short_name(const Type& type) noexcept {
    return type.name().substr(type.name().substr(0, type.name().find('<')).rfind(':') + 1);
  }

  static bool is_identifier(std::string_view name) {
    constexpr std::string_view reserved =
        " and break do else elseif end false for function goto if in local nil not or repeat return then "
        "true until while self private protected public package ";
    return !name.empty() && !is_digit(name[0]) && std::ranges::all_of(name, &is_word_char) &&
           !reserved.contains(join({" ", name, " "}));
  }

  static std::string quoted(std::string_view text) {
    std::string out = "\"";
    for (const char c : text) {
      const std::string code = join({1000U + static_cast<unsigned char>(c)});
      is_control(c) || c == '"' || c == '\\' ? out += "\\" + code.substr(1) : out += c;
    }
    return out + '"';
  }

  static std::string field(std::string_view name) {
    return is_identifier(name) ? std::string(name) : join({"[", quoted(name), "]"});
  }

  /// The language server reads a comment as Markdown, and a line that starts with @ or | as its own.
  void comment(std::string_view text) {
    if (text.empty()) return;
    out_ += "--- ";
    for (const char c : text) {
      if (std::string_view("@|\\`*_<[#").contains(c)) out_ += '\\';
      c == '\n' ? out_ += "\n--- " : out_ += is_control(c) ? ' ' : c;
    }
    out_ += '\n';
  }

  [[nodiscard]] std::string name_of(const Type& declared) const {
    const Type& type = stored_form(declared);
    std::string text;
    switch (type.kind()) {
      case Kind::boolean:
        return "boolean";
      case Kind::integer:
        return raw(type).scalar == Scalar::u64 ? "(integer|string)" : "integer";
      case Kind::floating:
        return "number";
      case Kind::string:
        return "string";
      case Kind::sequence:
        return name_of(*type.element_type()) + "[]";
      case Kind::map:
        if (ops<TableOps>(type).repeats) return "table";
        return join({"table<", name_of(*type.key_type()), ", ", name_of(*type.element_type()), ">"});
      case Kind::set:
        text = name_of(*type.element_type());
        return join({"(table<", text, ", boolean>|", text, "[])"});
      case Kind::optional:
      case Kind::pointer:
        return join({"(", name_of(*type.element_type()), "|nil)"});
      case Kind::reference:
        if (const Type* const target = registry_.find_target(type))
          return join({"(", name_of(*target), "|nil)"});
        return "any";
      case Kind::variant:
        for (std::size_t i = 0; type.alternative(i) != nullptr; ++i)
          text += join({i == 0 ? "(" : "|", name_of(*type.alternative(i))});
        return text + ")";
      case Kind::enumeration:
      case Kind::record:
      case Kind::opaque:
        break;
    }
    if (const auto found = names_.find(type.id()); found != names_.end()) return found->second;
    if (!has_trait(type, trait::positional)) return is_nothing(type) ? "nil" : "any";
    for (const Property& part : type.properties())
      text += join({text.empty() ? "[" : ", ", name_of(part.type())});
    return text.empty() ? "table" : text + "]";
  }

  void write_enum(const Type& type) {
    const std::string name = name_of(type);
    out_ += join({"---@alias ", name,
                  type.enumerators().empty() ? " integer\n"
                  : type.has(bitmask)        ? " string\n"
                                             : "\n"});
    for (const Enumerator& enumerator : type.enumerators()) {
      comment(enumerator.tooltip());
      out_ += join({"---| ", quoted(enumerator.name()), "\n"});
    }
    out_ += join({"\n---@class ", name, "-names\n"});
    for (const Enumerator& enumerator : type.enumerators()) {
      comment(enumerator.tooltip());
      out_ += join({"---@field ", field(enumerator.name()), " ", name, "\n"});
    }
  }

  /// A table may leave properties out, which the language server allows only for those that a partial class
  /// inherits. Those of the bases are listed again, since one overload would otherwise hide the inherited
  /// ones.
  void write_class(const Type& type) {
    const std::string name = name_of(type);
    out_ += join({"---@class (partial) ", name, " : ", name, "-members"});
    for (const Base& base : type.bases()) {
      if (names_.contains(base.type().id())) out_ += join({", ", name_of(base.type())});
    }
    out_ += '\n';
    write_operators(type);
    out_ += join({"\n---@class ", name, "-members\n"});
    for (const Property& property : type.properties()) {
      if (shape(property.type()) == Shape::opaque) continue;
      comment(property.tooltip());
      if (const auto* const bounds = property.annotation<bounded>())
        comment(join({"From ", bounds_text(*bounds), "."}));
      if (!property.has(editable)) comment("Read-only.");
      out_ += join({"---@field ", field(property.name()), " ", name_of(property.type()), "\n"});
    }
    if (type.find_property("is_a") == nullptr && type.find_function("is_a") == nullptr)
      out_ += "---@field is_a fun(self, type: any): boolean\n";
    for (const Function& function : type.functions()) {
      if (!is_for_scripts(function)) continue;
      if (function.is_static()) write_function(function, "");
      if (function.name() == subscript_name && function.parameters().size() == 1 &&
          is_number(function.parameters()[0].type()))
        out_ +=
            join({"---@field [", name_of(function.parameters()[0].type()), "] ", result_of(function), "\n"});
      write_function(function, "self: " + name);
    }
  }

  [[nodiscard]] std::string result_of(const Function& function) const {
    const CallData& call_data = *raw(function).call_data;
    return call_data.referent != nullptr ? join({"(", name_of(call_data.referent()), "|nil)"})
           : call_data.result != nullptr ? name_of(call_data.result())
                                         : "";
  }

  /// The language server takes a comparison to give a boolean, and has no annotation for one.
  void write_operators(const Type& type) {
    for (const Function& function : type.functions()) {
      const std::span<const Parameter> parameters = function.parameters();
      if (!is_for_scripts(function) || function.return_type() == nullptr) continue;
      for (const Operator& each : operators) {
        const std::string_view event = each.event + 2;
        if (function.name() != each.ways[0].name || event == "eq" || event == "lt" || event == "le" ||
            (each.operands != 0 && parameters.size() + 1 != static_cast<std::size_t>(each.operands)))
          continue;
        const std::string operand =
            parameters.size() == 1 ? join({"(", name_of(parameters[0].type()), ")"}) : "";
        out_ += join({"---@operator ", event, operand, ": ", result_of(function), "\n"});
      }
    }
  }

  /// `parameters` are those that come before the function's own.
  void write_function(const Function& function, std::string parameters) {
    comment(function.tooltip());
    if (function.has(script_event)) comment("A script can handle this event.");
    std::string results = result_of(function);
    for (std::size_t position = 0; const Parameter& parameter : function.parameters()) {
      ++position;
      const bool is_optional = parameter.has_default() || parameter.passing() == Passing::out ||
                               parameter.passing() >= Passing::pointer;
      const std::string kind = parameter.passing() == Passing::any ? "any" : name_of(parameter.type());
      parameters += join(
          {parameters.empty() ? "" : ", ",
           is_identifier(parameter.name()) ? std::string(parameter.name()) : join({"argument", position}),
           is_optional ? "?: " : ": ", kind});
      // A handler may leave an out-parameter as it is.
      if (is_returned(parameter))
        results += join({results.empty() ? "" : ", ", kind, function.has(script_event) ? "|nil" : ""});
    }
    out_ += join({"---@field ", field(function.name()), " fun(", parameters,
                  results.empty() ? ")" : "): ", results, "\n"});
  }

  void write_overloads(bool creates) {
    for (const Type* type : registry_.types()) {
      const bool is_enum = type->kind() == Kind::enumeration;
      if (creates && (is_enum || !type->is_default_constructible())) continue;
      const std::string_view brief = short_name(*type);
      const bool has_brief = brief != type->name() && short_names_[brief] == 1;
      out_ += join({"---@overload fun(type: ", quoted(type->name()), has_brief ? "|" + quoted(brief) : "",
                    creates ? ", values?: " + name_of(*type) : "", "): ", name_of(*type),
                    is_enum ? "-names\n" : "\n"});
    }
  }

  void write_library() {
    out_ += "\n---@class tain\ntain = {}\n\n--- A new object of a class, with these values.\n";
    write_overloads(true);
    out_ += R"(---@generic T : table
---@param type T
---@param values? table
---@return T
function tain.new(type, values) end

--- The class or enum of this name.
)";
    write_overloads(false);
    out_ += R"(function tain.type(type) end

--- The class of an object.
---@generic T
---@param object T
---@return T
function tain.type_of(object) end

--- A copy of the script's own. That of a container is a plain table.
---@generic T
---@param object T
---@return T
function tain.clone(object) end

--- Whether it is an object of this class, or of one that derives from it.
---@param object any
---@param type any
---@return boolean
function tain.is_a(object, type) end

--- Whether it is an object that can still be used.
---@param object any
---@return boolean
function tain.is_alive(object) end

--- Whether two objects have equal properties.
---@param a any
---@param b any
---@return boolean
function tain.equal(a, b) end

--- A table of the script's own, which lives as long as this object of the heap.
---@param object any
---@return table
function tain.data(object) end

--- Destroys a value of the script's own now, such as an element that it has removed.
---@param value any
function tain.discard(value) end

--- Whether a value of a bitmask has all of these flags.
---@param type any
---@param value string
---@param flags string
---@return boolean
function tain.has_flags(type, value, flags) end

return tain
)";
  }

  const Registry& registry_;
  std::unordered_map<std::uint64_t, std::string> names_;
  std::unordered_map<std::string_view, std::size_t> short_names_;
  std::string out_;
};

}  // namespace tain::detail::script
