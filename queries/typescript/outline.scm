; For TypeScript, TSX and JavaScript. Each pattern matches a direct child of a scope.
; src/syntax/typescript/mod.rs gives the roles their meaning.

(function_declaration name: (_) @name) @function
(generator_function_declaration name: (_) @name) @function
(function_signature name: (_) @name) @function
(class_declaration name: (_) @name) @class
(abstract_class_declaration name: (_) @name) @class
(interface_declaration name: (_) @name) @interface
(type_alias_declaration name: (_) @name) @type
(enum_declaration name: (_) @name) @enum
(internal_module name: (_) @name) @namespace
(module name: (_) @name) @namespace
(variable_declarator name: (_) @name) @variable

; Members of classes, interfaces, enums and object literals.
(method_definition name: (_) @name) @function
(method_signature name: (_) @name) @function
(abstract_method_signature name: (_) @name) @function
(public_field_definition name: (_) @name) @field
(property_signature name: (_) @name) @field
(enum_assignment name: (_) @name) @field
(pair key: (_) @name) @field
(property_identifier) @enum-member
(shorthand_property_identifier) @shorthand

; ES modules.
(export_statement) @export
(export_specifier name: (_) @name) @export-item
(namespace_export) @export-namespace
(import_statement) @import
(import_specifier name: (_) @name) @import-item
(namespace_import (identifier) @name) @import-namespace
(import_require_clause (identifier) @name) @import-namespace
(import_alias . (identifier) @name) @import-alias
(import_clause) @import-clause

; CommonJS and prototypes.
(assignment_expression left: (member_expression) @name) @assignment
(assignment_expression left: (identifier)) @block

[(ambient_declaration) (expression_statement) (lexical_declaration) (variable_declaration)] @statement
[
  (catch_clause)
  (else_clause)
  (export_clause)
  (finally_clause)
  (if_statement)
  (named_imports)
  (statement_block)
  (try_statement)
  (ERROR)
] @block
