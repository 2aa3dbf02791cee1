"""What Moorings knows about each programming language: one row of node kinds, no code.

Kinds are those of the tree-sitter grammars in ast-grep, written as space-separated words.
"""

from __future__ import annotations

import os


def _by_kind(kinds_by_value: dict[str, str] | None) -> dict[str, str]:
    return {kind: value for value, kinds in (kinds_by_value or {}).items() for kind in kinds.split()}


class Language:
    def __init__(
        self,
        grammar: str,
        extensions: str,
        *,
        functions: str = "",
        types: str = "",
        values: str = "",
        extensions_of_types: str = "",
        nameless: str = "",
        wrappers: str = "",
        leading: str = "",
        trailing: str = "",
        positional: str = "",
        indexed: str = "",
        noise_words: str = "",
        opening: str = "",
        needs_semicolon: str = "",
        macros: bool = False,
        ignored: str = "",
        directives: str = "",
        optional: str = "",
        holes: str = "",
        unordered: str = "",
        literals: dict[str, str] | None = None,
        rewrites: dict[str, str] | None = None,
    ) -> None:
        self.grammar = grammar
        self.extensions = extensions.split()

        # Finding symbols (symbols.py).
        self.roles = _by_kind(
            {
                "function": functions,
                "type": types,
                "value": values,  # a symbol only outside functions
                "extension": extensions_of_types,  # adds members to a type defined elsewhere
                "nameless": nameless,  # what is defined in here yields to a namesake outside
            }
        )
        self.wrappers = set(wrappers.split())  # parents that belong to the definition: export, decorators
        self.leading = set(leading.split())  # siblings that do: attributes before it
        self.trailing = set(trailing.split())  # ... and a heredoc after it
        self.positional = set(positional.split())  # constants whose value is their place in a list
        self.indexed = set(indexed.split())  # arrays whose items are named by their index
        self.needs_semicolon = needs_semicolon  # matches up to a space where the grammar wants one
        self.noise_words = set(noise_words.split())  # left out of dotted names
        self.opening = opening  # what a fragment needs before it to be read as code

        # Normalising (normalise.py).
        self.ignored = {"comment", "line_comment", "block_comment", *ignored.split()}
        self.directives = tuple(directives.split())  # how comments start that the compiler reads
        self.macros = macros  # valid code may not parse
        self.optional = set(optional.split())  # tokens that only separate
        self.holes = set(holes.split())  # code inside a literal
        self.unordered = set(unordered.split())  # formatters sort runs of these
        self.literals = _by_kind(literals)  # kind -> reader in literals.py
        self.rewrites = _by_kind(rewrites)  # kind -> rule in rewrites.py


def _ecmascript(grammar: str, extensions: str) -> Language:
    return Language(
        grammar,
        extensions,
        functions="function_declaration generator_function_declaration method_definition function_signature "
        "method_signature abstract_method_signature",
        types="class_declaration abstract_class_declaration interface_declaration type_alias_declaration "
        "enum_declaration internal_module module",
        values="variable_declarator assignment_expression pair field_definition public_field_definition "
        "property_signature enum_assignment",
        nameless="function_expression generator_function arrow_function class object array object_type",
        wrappers="export_statement lexical_declaration variable_declaration ambient_declaration",
        leading="decorator",
        noise_words="prototype this module exports",
        needs_semicolon=r"(\n[ \t]*)[ \t](?=<[A-Z].*>\()",  # before a generic call signature
        ignored="html_comment",
        optional=";",
        holes="template_substitution template_type jsx_opening_element jsx_closing_element jsx_element "
        "jsx_self_closing_element jsx_expression",
        literals={
            "escaped": "string",
            "template": "template_string template_literal_type",
            "jsx": "jsx_element",
            "double": "number",
            "verbatim": "regex",
        },
        rewrites={
            "unwrap_unless_chain": "parenthesized_expression",
            "unwrap": "parenthesized_type",
            "bare_parameter": "arrow_function",
            "no_empty_arguments": "new_expression",
            "bare_key": "pair pair_pattern method_definition field_definition public_field_definition "
            "property_signature method_signature enum_assignment",
            "no_commas": "interface_body object_type",
            "no_leading_operator": "union_type intersection_type",
            "not_a_block": "object",
            "logical_chain": "binary_expression",
            "semicolons_count": "for_statement",
        },
    )


def _c_family(grammar: str, extensions: str) -> Language:
    return Language(
        grammar,
        extensions,
        functions="function_definition preproc_function_def",
        types="struct_specifier union_specifier enum_specifier class_specifier type_definition "
        "alias_declaration concept_definition namespace_definition",
        values="declaration field_declaration enumerator preproc_def",
        nameless="lambda_expression",
        wrappers="template_declaration",
        positional="enumerator",
        macros=True,
        unordered="preproc_include using_declaration",
        literals={
            "typed": "string_literal char_literal",
            "number": "number_literal",
            "verbatim": "raw_string_literal system_lib_string",
            "macro": "preproc_arg",
        },
        rewrites={"unwrap": "parenthesized_expression", "join_strings": "concatenated_string"},
    )


LANGUAGES = [
    Language(
        "python",
        ".py .pyi .pyw",
        functions="function_definition",
        types="class_definition type_alias_statement",
        values="assignment augmented_assignment",
        wrappers="decorated_definition assignment",
        ignored="line_continuation",
        optional=";",
        holes="interpolation",
        literals={"python": "string", "number": "integer float", "verbatim": "format_specifier"},
        rewrites={
            "unwrap": "parenthesized_expression parenthesized_list_splat with_clause import_from_statement "
            "future_import_statement",
            "bare_tuple": "tuple tuple_pattern expression_list pattern_list",
            "tuple_after_keyword": "match_statement case_clause",
            "no_docstring": "expression_statement",
            "statements": "block module",
            "index": "subscript generic_type",
            "index_list": "type_parameter",
            "union_chain": "union_type binary_operator",
            "sole_generator": "argument_list",
            "no_empty_arguments": "class_definition",
            "join_strings": "concatenated_string",
        },
    ),
    _ecmascript("javascript", ".js .jsx .mjs .cjs"),
    _ecmascript("typescript", ".ts .mts .cts"),
    _ecmascript("tsx", ".tsx"),
    Language(
        "go",
        ".go",
        functions="function_declaration method_declaration method_elem",
        types="type_spec type_alias",
        values="const_spec var_spec field_declaration",
        nameless="func_literal",
        wrappers="type_declaration const_declaration var_declaration var_spec_list",
        positional="const_spec",
        directives="//go:",
        optional=";",
        unordered="import_spec",
        literals={
            "typed": "interpreted_string_literal rune_literal",
            "verbatim": "raw_string_literal",
            "number": "int_literal float_literal imaginary_literal",
        },
        rewrites={
            "unwrap": "parenthesized_expression parenthesized_type import_spec_list parameter_list",
            "semicolons_count": "for_clause",
            "statements": "statement_list",
        },
    ),
    Language(
        "rust",
        ".rs",
        functions="function_item function_signature_item macro_definition",
        types="struct_item enum_item union_item trait_item type_item associated_type mod_item",
        values="const_item static_item field_declaration enum_variant",
        extensions_of_types="impl_item",
        leading="attribute_item",
        unordered="use_declaration extern_crate_declaration mod_item",
        ignored="empty_statement",
        literals={
            "rust": "string_literal char_literal",
            "verbatim": "raw_string_literal",
            "number": "integer_literal float_literal",
        },
        rewrites={
            "unwrap": "parenthesized_expression",
            "lone_comma_counts": "tuple_expression tuple_type tuple_pattern token_tree",
            "bare_body": "match_arm closure_expression",
            "no_semicolon_after_jump": "expression_statement",
            "no_leading_operator": "or_pattern",
            "sorted_list": "use_list",
        },
    ),
    Language(
        "java",
        ".java",
        functions="method_declaration constructor_declaration compact_constructor_declaration "
        "annotation_type_element_declaration",
        types="class_declaration interface_declaration enum_declaration record_declaration "
        "annotation_type_declaration",
        values="variable_declarator enum_constant formal_parameter",
        nameless="lambda_expression block",
        wrappers="field_declaration constant_declaration",
        unordered="import_declaration",
        literals={
            "text_block": "string_literal character_literal",
            "number": "decimal_integer_literal hex_integer_literal decimal_floating_point_literal",
        },
        rewrites={
            "unwrap": "parenthesized_expression",
            "bare_parameter": "lambda_expression",
            "no_commas": "enum_body",
        },
    ),
    Language(
        "kotlin",
        ".kt .kts",
        functions="function_declaration",
        types="class_declaration object_declaration type_alias",
        values="property_declaration enum_entry class_parameter",
        nameless="lambda_literal object_literal anonymous_initializer secondary_constructor getter setter",
        trailing="getter setter",
        needs_semicolon=r"(?m)(\b(?:object|class|interface) [^{\n]*\{.*[^\s{;]) (?=}$)",  # on one line
        holes="interpolated_expression",
        ignored="multiline_comment",
        optional=";",
        unordered="import_header visibility_modifier member_modifier inheritance_modifier function_modifier "
        "class_modifier property_modifier",
        literals={
            "verbatim": "string_literal character_literal",
            "number": "integer_literal real_literal hex_literal",
        },
        rewrites={
            "unwrap": "parenthesized_expression",
            "statements": "statements",
            "no_commas": "enum_class_body when_entry",
            "expression_body": "function_body",
        },
    ),
    _c_family("c", ".c"),
    _c_family("cpp", ".h .cc .cpp .cxx .c++ .hh .hpp .hxx .h++ .ipp .cu"),
    Language(
        "csharp",
        ".cs",
        functions="method_declaration constructor_declaration local_function_statement property_declaration "
        "event_declaration",
        types="class_declaration struct_declaration interface_declaration enum_declaration "
        "record_declaration delegate_declaration",
        values="variable_declarator enum_member_declaration parameter",
        nameless="lambda_expression block",
        wrappers="variable_declaration field_declaration event_field_declaration",
        positional="enum_member_declaration",
        ignored="preproc_region preproc_endregion",
        holes="interpolation",
        unordered="using_directive",
        literals={
            "typed": "string_literal character_literal",
            "verbatim": "interpolation_format_clause verbatim_string_literal raw_string_literal "
            "interpolated_string_expression",
            "number": "integer_literal real_literal",
        },
        rewrites={"unwrap_unless_chain": "parenthesized_expression", "bare_parameter": "lambda_expression"},
    ),
    Language(
        "ruby",
        ".rb .rake .gemspec",
        functions="method singleton_method",
        types="class module",
        values="assignment call",
        nameless="block do_block",
        wrappers="argument_list call",
        trailing="heredoc_body",
        optional="; then",
        holes="interpolation",
        literals={
            "ruby": "string",
            "verbatim": "regex subshell delimited_symbol character bare_string bare_symbol",
            "heredoc": "heredoc_body",
            "number": "integer float",
        },
        rewrites={
            "unwrap": "parenthesized_statements method_parameters",
            "bare_arguments": "argument_list",
            "no_empty_arguments": "method singleton_method",
            "braces": "do_block",
            "symbol_key": "pair",
            "lone_comma_counts": "block_parameters left_assignment_list",
            "join_strings": "chained_string",
        },
    ),
    Language(
        "php",
        ".php",
        functions="function_definition method_declaration",
        types="class_declaration interface_declaration trait_declaration enum_declaration",
        values="const_element property_element enum_case",
        nameless="anonymous_function anonymous_class",
        wrappers="const_declaration property_declaration",
        opening="<?php ",
        unordered="namespace_use_declaration visibility_modifier static_modifier abstract_modifier "
        "final_modifier readonly_modifier",
        holes="variable_name member_access_expression subscript_expression member_call_expression "
        "dynamic_variable_name",
        literals={
            "php": "string encapsed_string",
            "closing_margin": "heredoc nowdoc",
            "verbatim": "shell_command_expression text",
            "number": "integer float",
            "caseless": "boolean null",
        },
        rewrites={
            "unwrap": "parenthesized_expression",
            "short_array": "array_creation_expression list_literal",
            "optional_braces": "compound_statement",
            "else_if": "if_statement",
            "no_commas": "unset_statement",
            "no_empty_arguments": "object_creation_expression",
        },
    ),
    Language(
        "json",
        ".json .jsonc",
        types="pair",
        nameless="object array",
        indexed="array",
        unordered="pair",
        literals={"escaped": "string", "double": "number"},
        rewrites={"no_commas": "object"},
    ),
]

BY_EXTENSION = {extension: language for language in LANGUAGES for extension in language.extensions}

_SAME_FAMILY = {"typescript": "javascript", "tsx": "javascript", "c": "cpp", ".yml": ".yaml"}


def extension(path: str) -> str:
    return os.path.splitext(path)[1].lower()


def family(path: str) -> str:
    """Files of one family can hold the same code: a function may move from a.js to b.ts."""
    suffix = extension(path)
    name = BY_EXTENSION[suffix].grammar if suffix in BY_EXTENSION else suffix
    return _SAME_FAMILY.get(name, name)
