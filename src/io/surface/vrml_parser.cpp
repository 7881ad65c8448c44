#include "io/surface/vrml_parser.hpp"

#include "base/text.hpp"
#include "io/limits.hpp"
#include "io/text_file.hpp"

#include <algorithm>
#include <format>
#include <map>

namespace lamina::io {
namespace {

using Bindings = std::map<std::string_view, const VrmlField*>;

struct Proto {
    Bindings defaults;
    /// Between the braces.
    std::string_view body;
};

bool isSeparator(char c) {
    return isSpace(c) || c == ',' || c == '\0' || c == '\x1A';
}

bool endsWord(char c) {
    return isSeparator(c) || c == '{' || c == '}' || c == '[' || c == ']' || c == '"' || c == '#';
}

bool startsNumber(char c) {
    return isDigit(c) || c == '-' || c == '+' || c == '.';
}

class VrmlParser {
public:
    explicit VrmlParser(VrmlDocument& document)
        : document_(&document), text_(document.file.text()), scope_{plainText(document.file)},
          expansionLeft_((16 << 20) + (20 * text_.size())) {}

    /// To the end of the file, or of a PROTO's body.
    std::vector<const VrmlNode*> statements() {
        std::vector<const VrmlNode*> nodes;
        while (skipSpace()) {
            statement(nodes);
        }
        return nodes;
    }

private:
    /// A file, or one use of a PROTO.
    struct Scope {
        std::string_view rest;
        Bindings bindings = {};
        std::map<std::string_view, const VrmlNode*> named = {};
    };

    [[noreturn]] void fail(std::string_view cause) const {
        failAt(text_, scope_.rest.begin(), cause);
    }

    /// False at the end of the text.
    bool skipSpace() {
        std::string_view& rest = scope_.rest;
        while (!rest.empty() && (isSeparator(rest[0]) || rest[0] == '#')) {
            rest.remove_prefix(rest[0] == '#' ? std::min(rest.find_first_of("\r\n"), rest.size())
                                              : 1);
        }
        return !rest.empty();
    }

    char peek() {
        if (!skipSpace()) {
            fail("the file is cut short inside a node");
        }
        return scope_.rest[0];
    }

    bool accept(char c) {
        const bool found = peek() == c;
        scope_.rest.remove_prefix(found ? 1 : 0);
        return found;
    }

    void expect(char c) {
        if (!accept(c)) {
            fail(std::format("expected '{}', and found {}", c, excerpt(scope_.rest)));
        }
    }

    std::string_view peekWord() {
        peek();
        return {scope_.rest.begin(), std::ranges::find_if(scope_.rest, endsWord)};
    }

    std::string_view word() {
        const std::string_view found = peekWord();
        if (found.empty()) {
            fail("expected a name, and found " + excerpt(scope_.rest));
        }
        scope_.rest.remove_prefix(found.size());
        return found;
    }

    std::string string() {
        expect('"');
        std::string result;
        std::string_view& rest = scope_.rest;
        for (; !rest.empty() && rest[0] != '"'; rest.remove_prefix(1)) {
            // Any other backslash is part of a Windows path.
            rest.remove_prefix(rest.starts_with("\\\"") || rest.starts_with("\\\\") ? 1 : 0);
            result += rest[0];
        }
        expect('"');
        return result;
    }

    /// Reads up to and including the `]`, without looking at the numbers.
    std::string_view numberList() {
        const char* start = scope_.rest.begin();
        std::string_view& rest = scope_.rest;
        while (true) {
            const std::string_view before = rest.substr(0, rest.find(']'));
            // The bracket does not count if a comment starts on its line.
            if (!before.contains('#') || before[before.find_last_of("#\r\n")] != '#') {
                rest.remove_prefix(before.size());
                expect(']');
                return {start, before.end()};
            }
            rest.remove_prefix(before.rfind('#'));
            peek();
        }
    }

    const VrmlField* value() {
        if (peekWord() == "IS") {
            word();
            const auto bound = scope_.bindings.find(word());
            return bound != scope_.bindings.end() ? bound->second
                                                  : &document_->fields.emplace_back();
        }
        VrmlField& field = document_->fields.emplace_back();
        if (accept('[')) {
            list(field);
        } else if (startsNumber(peek())) {
            for (const char* start = scope_.rest.begin(); startsNumber(peek());) {
                field.text = {start, word().end()};
            }
        } else if (peek() == '"') {
            field.strings.push_back(string());
        } else if (const auto next = lowercase(peekWord()); next == "true" || next == "false") {
            field.text = word();
        } else {
            statement(field.nodes);
        }
        return &field;
    }

    void list(VrmlField& field) {
        if (startsNumber(peek())) {
            field.text = numberList();
            return;
        }
        while (!accept(']')) {
            if (peek() == '"') {
                field.strings.push_back(string());
            } else {
                statement(field.nodes);
            }
        }
    }

    /// Appends the node that the statement stands for, if any.
    void statement(std::vector<const VrmlNode*>& nodes) {
        if (++depth_ > limits::nodeDepth) {
            fail(std::format("nodes are nested more than {} deep", limits::nodeDepth));
        }
        const std::string_view keyword = word();
        const VrmlNode* found = nullptr;
        if (keyword == "USE") {
            const std::string_view name = word();
            if (!scope_.named.contains(name)) {
                fail("no DEF comes before USE " + excerpt(name));
            }
            found = scope_.named[name];
        } else if (keyword == "DEF") {
            // Until the node is whole its name means no node, so that it cannot contain itself.
            const std::string_view name = word();
            scope_.named.try_emplace(name);
            found = node(word(), name);
            scope_.named[name] = found;
        } else if (keyword != "NULL" && !declaration(keyword)) {
            found = node(keyword, {});
        }
        if (found != nullptr) {
            nodes.push_back(found);
        }
        --depth_;
    }

    /// Reads what follows ROUTE, PROTO or EXTERNPROTO. False for any other word.
    bool declaration(std::string_view keyword) {
        if (keyword == "ROUTE") {
            while (word() != "TO") {
            }
            word();
        } else if (keyword == "EXTERNPROTO") {
            word();
            enclosed('[', ']');
            if (peek() == '[') {
                enclosed('[', ']');
            } else {
                string();
            }
        } else if (keyword == "PROTO") {
            const std::string_view name = word();
            Proto proto;
            for (expect('['); !accept(']');) {
                if (!interfaceItem(word(), proto.defaults)) {
                    fail("expected field, exposedField, eventIn or eventOut");
                }
            }
            proto.body = enclosed('{', '}');
            protos_.insert_or_assign(name, std::move(proto));
        } else {
            return false;
        }
        return true;
    }

    /// PROTO and Script declare their own fields. False if `keyword` starts no such declaration.
    bool interfaceItem(std::string_view keyword, Bindings& fields) {
        const bool event = keyword == "eventIn" || keyword == "eventOut";
        if (!event && keyword != "field" && keyword != "exposedField") {
            return false;
        }
        word();
        const std::string_view name = word();
        if (!event || peekWord() == "IS") {
            fields[name] = value();
        }
        return true;
    }

    std::string_view enclosed(char open, char close) {
        expect(open);
        const char* start = scope_.rest.begin();
        for (std::size_t level = 1; level > 0;) {
            if (const char next = peek(); next == '"') {
                string();
            } else {
                level += (next == open ? 1 : 0) - (next == close ? 1 : 0);
                scope_.rest.remove_prefix(1);
            }
        }
        return {start, scope_.rest.begin() - 1};
    }

    const VrmlNode* node(std::string_view type, std::string_view name) {
        Bindings fields;
        for (expect('{'); !accept('}');) {
            const std::string_view field = word();
            if (!declaration(field) && !interfaceItem(field, fields)) {
                fields[field] = value();
            }
        }
        VrmlNode result{&document_->file, type, name, {fields.begin(), fields.end()}};
        if (const auto proto = protos_.find(type); proto != protos_.end()) {
            const VrmlNode* first = expand(proto->second, std::move(fields));
            if (first == nullptr || name.empty()) {
                return first;
            }
            result = *first;
            result.name = name;
        }
        return &document_->nodes.emplace_back(std::move(result));
    }

    /// Only the first node of a PROTO's body is drawn.
    const VrmlNode* expand(const Proto& proto, Bindings bindings) {
        const std::size_t cost = proto.body.size() + (16 * proto.defaults.size());
        if (cost > expansionLeft_) {
            fail("its PROTOs expand to more than the limit of 16 MiB plus 20 times its size");
        }
        expansionLeft_ -= cost;
        bindings.insert_range(proto.defaults);
        Scope outer = std::exchange(scope_, {proto.body, std::move(bindings)});
        const auto nodes = statements();
        scope_ = std::move(outer);
        return nodes.empty() ? nullptr : nodes[0];
    }

    VrmlDocument* document_;
    std::string_view text_;
    Scope scope_;
    std::map<std::string_view, Proto> protos_;
    std::size_t expansionLeft_;
    int depth_ = 0;
};

} // namespace

VrmlDocument::VrmlDocument(File source) : file(std::move(source)) {
    std::string_view start = plainText(file).substr(0, 256);
    if (takeWord(start) != "#VRML") {
        throw Error("not a VRML file: it does not start with '#VRML V2.0'");
    }
    if (takeWord(start).starts_with("V1")) {
        throw Error("it is VRML 1.0, and Lamina reads VRML 2.0 (VRML 97)");
    }
    roots = VrmlParser(*this).statements();
}

} // namespace lamina::io
